title: A map change drops the queue, the targets and the effect, and keeps the variables
rules: [sync.map-change]
assets: lab
ticks: 80
actors:
  - { id: hero, race: 0, main: true, mode: FISHING }
  - { id: slug, race: 102, at: [2000, 0, 0] }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
steps:
  - { tick: 10, actor: hero, do: intercept_once, motion: FISHING_WAIT }
  - { tick: 10, actor: hero, do: push_once, motion: FISHING_CATCH, blend: 0 }
  - { tick: 10, actor: hero, do: add_target, target: slug }
  - { tick: 10, actor: hero, do: add_target, target: [0, 500, 0] }
sync:
  worlds: [town, cave]
  peers:
    - { id: alice, latency: 50 }
    - { id: bob, latency: 50 }
  actors:
    hero: { control: alice }
    hound: { world: cave }
  steps:
    - { tick: 0, do: publish, peer: alice, world: town }
    - { tick: 0, do: publish, peer: bob, world: town }
    - { tick: 0, do: set_var, actor: hero, name: hp, value: { int: 5 } }
    - { tick: 25, do: transfer, actor: hero, world: cave }
    - { tick: 25, do: withdraw, peer: alice, world: town }
    - { tick: 25, do: publish, peer: alice, world: cave }
    - { tick: 60, node: alice, do: input, step: { actor: hero, do: set_facing, facing: 90 } }
expect:
  - { tick: 24, actor: hero, state: { target: slug, targets_queued: 1 } }
  - { tick: 25, until: 79, actor: hero, state: { motion: FISHING/WAIT, target: null, targets_queued: 0 } }
  - { tick: 25, until: 25, actor: hero, record: { type: effect_end, file: d:/ymir work/effect/ripple.mse } }
  - { tick: 25, until: 40, node: alice, actor: hero, record: { type: effect_end, file: d:/ymir work/effect/ripple.mse } }
  - { tick: 25, until: 40, node: bob, actor: hero, record: { type: effect_end, file: d:/ymir work/effect/ripple.mse } }
  - { node: alice, tick: 40, until: 79, worlds: [cave], actors: [hero, hound] }
  - { node: bob, tick: 40, until: 79, actors: [slug] }
  - { node: alice, tick: 45, actor: hero, state: { queue: [], target: null }, vars: { hp: { int: 5 } } }
  - { tick: 60, actor: hero, state: { facing: 90 } }
