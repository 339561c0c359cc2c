title: A peer is told once that a world and its actors come and go
rules: [sync.notices]
assets: lab
ticks: 50
actors:
  - { id: hero, race: 0, main: true }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
sync:
  peers:
    - { id: alice, latency: 50, duplicates: 1 }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 25, do: withdraw, peer: alice }
expect:
  - { node: alice, record: { type: world_added, world: main } }
  - { node: alice, actor: hero, record: { type: appeared, world: main } }
  - { node: alice, actor: hound, record: { type: appeared, world: main } }
  - { tick: 25, until: 49, node: alice, record: { type: despawn }, count: 2 }
  - { tick: 25, until: 49, node: alice, record: { type: world_removed, world: main } }
