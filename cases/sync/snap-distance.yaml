title: The distance for a snap can be set
rules: [sync.snap]
assets: lab
deltas: [20]
ticks: 30
actors:
  - { id: hero, race: 0, main: true }
sync:
  peers:
    - { id: alice, latency: 50, smoothing: { snap: 50 } }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 20, node: alice, do: input, step: { actor: hero, do: place, at: [60, 0, 0] } }
    - { tick: 25, node: alice, do: input, step: { actor: hero, do: place, at: [100, 0, 0] } }
expect:
  - { node: alice, tick: 20, actor: hero, shown: [60, 0, 0] }
  - { node: alice, tick: 25, actor: hero, shown: [80, 0, 0] }
