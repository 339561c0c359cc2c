title: Accumulation is turned by the heading
rules: [root.accumulation]
assets: lab
ticks: 50
root_motion: true
actors:
  - { id: hero, race: 0, mode: ONEHAND_SWORD, facing: 90 }
steps:
  - { tick: 0, actor: hero, do: intercept_once, motion: COMBO_ATTACK_1 }
expect:
  - { tick: 49, actor: hero, state: { at: [60, 0, 0] } }
