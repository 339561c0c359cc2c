title: An input that comes too late applies when it comes, and its sender falls in
rules: [sync.correct]
assets: lab
ticks: 70
actors:
  - { id: hero, race: 0, main: true }
sync:
  peers:
    - { id: alice, latency: 50, lead: 0 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 20, node: alice, do: input, step: { actor: hero, do: move } }
expect:
  - { node: alice, tick: 20, actor: hero, state: { motion: GENERAL/RUN } }
  - { tick: 21, until: 30, actor: hero, motion: GENERAL/RUN }
  - { node: alice, tick: 45, until: 69, matches: authority }
