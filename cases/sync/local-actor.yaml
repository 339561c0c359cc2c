title: A local actor is never sent, whenever it spawns
rules: [sync.local]
assets: lab
ticks: 50
actors:
  - { id: hero, race: 0, main: true }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
  - { id: slug, race: 102, at: [2000, 0, 0], spawn: 20 }
sync:
  peers:
    - { id: alice, latency: 50 }
  actors:
    hound: { local: true }
    slug: { local: true }
  steps:
    - { tick: 0, do: publish, peer: alice }
expect:
  - { tick: 20, until: 49, actors: [hero, hound, slug] }
  - { node: alice, tick: 15, until: 49, actors: [hero] }
  - { node: alice, record: { type: appeared } }
