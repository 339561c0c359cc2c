title: A motion covers the same ground at any speed
rules: [root.accumulation]
assets: lab
ticks: 80
root_motion: true
actors:
  - { id: fast, race: 0, mode: ONEHAND_SWORD }
  - { id: slow, race: 0, mode: ONEHAND_SWORD, at: [500, 0, 0] }
steps:
  - { tick: 0, actor: fast, do: intercept_once, motion: COMBO_ATTACK_1, speed: 2 }
  - { tick: 0, actor: slow, do: intercept_once, motion: COMBO_ATTACK_1, speed: 0.5 }
expect:
  - { tick: 25, actor: fast, state: { at: [0, -60, 0] } }
  - { tick: 79, actor: slow, state: { at: [500, -60, 0] } }
