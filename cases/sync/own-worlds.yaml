title: A peer never sees a world that is not its own
rules: [sync.own-worlds]
assets: lab
ticks: 40
actors:
  - { id: hero, race: 0, main: true }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
sync:
  worlds: [town, cave]
  peers:
    - { id: alice, latency: 50 }
    - { id: bob, latency: 50 }
    - { id: carol }
  actors:
    hound: { world: cave }
  steps:
    - { tick: 0, do: publish, peer: alice, world: town }
    - { tick: 0, do: publish, peer: bob, world: cave }
expect:
  - { node: alice, tick: 20, until: 39, worlds: [town], actors: [hero] }
  - { node: bob, tick: 20, until: 39, worlds: [cave], actors: [hound] }
  - { node: alice, record: { type: world_added, world: cave }, count: 0 }
  - { node: carol, tick: 0, until: 39, worlds: [], actors: [] }
