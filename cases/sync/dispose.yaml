title: A disposed world is gone from every node, and the other goes on
rules: [sync.dispose]
assets: lab
ticks: 60
actors:
  - { id: hero, race: 0, main: true, mode: FISHING }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
steps:
  - { tick: 10, actor: hero, do: intercept_loop, motion: FISHING_WAIT }
sync:
  worlds: [town, cave]
  peers:
    - { id: alice, latency: 50 }
    - { id: bob, latency: 50 }
  actors:
    hound: { world: cave }
  steps:
    - { tick: 0, do: publish, peer: alice, world: town }
    - { tick: 0, do: publish, peer: alice, world: cave }
    - { tick: 0, do: publish, peer: bob, world: town }
    - { tick: 25, do: dispose, world: town }
    - { tick: 26, do: dispose, world: town }
expect:
  - { tick: 25, record: { type: answer, do: dispose, ok: true } }
  - { tick: 26, record: { type: answer, do: dispose, ok: false } }
  - { tick: 25, until: 59, worlds: [cave], actors: [hound] }
  - { node: alice, tick: 40, until: 59, worlds: [cave], actors: [hound] }
  - { node: bob, tick: 40, until: 59, worlds: [], actors: [] }
  - { tick: 25, until: 25, actor: hero, record: { type: effect_end, file: d:/ymir work/effect/ripple.mse } }
  - { tick: 25, until: 40, node: bob, actor: hero, record: { type: effect_end, file: d:/ymir work/effect/ripple.mse } }
  - { node: bob, record: { type: world_removed, world: town } }
  - { node: alice, tick: 40, until: 59, matches: authority }
