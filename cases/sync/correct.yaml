title: A peer is corrected for what it could not know, and keeps its own later input
rules: [sync.correct]
assets: lab
ticks: 80
actors:
  - { id: hero, race: 0, main: true }
steps:
  - { tick: 32, actor: hero, do: place, at: [100, 0, 0] }
sync:
  peers:
    - { id: alice, latency: 150 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 40, node: alice, do: input, step: { actor: hero, do: move } }
expect:
  - { node: alice, tick: 45, actor: hero, state: { at: [0, 0, 0] } }
  - { tick: 46, until: 60, node: alice, actor: hero, record: { type: correction } }
  - { node: alice, tick: 40, until: 79, actor: hero, state: { motion: GENERAL/RUN } }
  - { node: alice, tick: 60, until: 79, matches: authority }
