title: A peer holds two worlds, whose actors do not meet
rules: [sync.own-worlds]
assets: lab
ticks: 70
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
steps:
  - { tick: 20, actor: hero, do: combo, motion: COMBO_ATTACK_1 }
sync:
  worlds: [town, cave]
  peers:
    - { id: alice, latency: 50 }
  actors:
    hound: { world: cave }
  steps:
    - { tick: 0, do: publish, peer: alice, world: town }
    - { tick: 0, do: publish, peer: alice, world: cave }
    - { tick: 50, do: withdraw, peer: alice, world: town }
expect:
  - { node: alice, tick: 20, until: 49, worlds: [town, cave] }
  - { node: alice, tick: 40, until: 49, matches: authority }
  - { node: alice, record: { type: hit }, count: 0 }
  - { node: alice, tick: 69, worlds: [cave], actors: [hound] }
