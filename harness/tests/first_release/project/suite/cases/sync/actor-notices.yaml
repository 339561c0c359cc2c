title: A peer is told once that an actor spawns and despawns
rules: [sync.notices]
assets: lab
ticks: 70
actors:
  - { id: hero, race: 0, main: true }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180, spawn: 20 }
steps:
  - { tick: 45, actor: hound, do: despawn }
sync:
  peers:
    - { id: alice, latency: 50 }
  steps:
    - { tick: 0, do: publish, peer: alice }
expect:
  - { node: alice, tick: 19, actors: [hero] }
  - { node: alice, actor: hound, record: { type: appeared } }
  - { node: alice, tick: 40, actors: [hero, hound] }
  - { node: alice, actor: hound, record: { type: despawn } }
  - { node: alice, tick: 65, actors: [hero] }
