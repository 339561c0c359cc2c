title: A peer catches up after a second of silence
rules: [sync.converge]
assets: lab
ticks: 120
actors:
  - { id: hero, race: 0, main: true }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
steps:
  - { tick: 30, actor: hound, do: die }
sync:
  peers:
    - { id: alice, latency: 50, outages: [[20, 80]] }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 40, node: alice, do: input, step: { actor: hero, do: move } }
expect:
  - { node: alice, tick: 70, actor: hound, state: { dead: false } }
  - { node: alice, tick: 105, actor: hound, state: { dead: true } }
  - { tick: 105, actor: hero, state: { motion: GENERAL/RUN } }
  - { node: alice, tick: 105, until: 119, matches: authority }
