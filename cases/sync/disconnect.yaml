title: A peer that disconnects lets go of everything, and its actor leaves the others
rules: [sync.disconnect]
assets: lab
ticks: 70
actors:
  - { id: hero, race: 0, main: true, mode: FISHING }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
steps:
  - { tick: 10, actor: hero, do: intercept_loop, motion: FISHING_WAIT }
  - { tick: 10, actor: hound, do: set_target, target: hero }
sync:
  peers:
    - { id: alice, latency: 50 }
    - { id: bob, latency: 50 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 0, do: publish, peer: bob }
    - { tick: 25, do: disconnect, peer: alice }
expect:
  - { node: alice, tick: 25, until: 69, worlds: [], actors: [] }
  - { tick: 25, until: 25, node: alice, actor: hero, record: { type: effect_end, file: d:/ymir work/effect/ripple.mse } }
  - { tick: 25, until: 69, actors: [hound] }
  - { tick: 25, until: 25, actor: hero, record: { type: effect_end, file: d:/ymir work/effect/ripple.mse } }
  - { node: bob, tick: 40, until: 69, actors: [hound] }
  - { tick: 25, until: 40, node: bob, actor: hero, record: { type: effect_end, file: d:/ymir work/effect/ripple.mse } }
  - { tick: 24, actor: hound, state: { target: hero } }
  - { tick: 25, actor: hound, state: { target: [0, 0, 0] } }
  - { node: bob, tick: 45, until: 69, matches: authority }
