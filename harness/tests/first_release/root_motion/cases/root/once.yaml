title: A motion carries the actor by its Accumulation, and WAIT does not
rules: [root.accumulation]
assets: lab
ticks: 70
root_motion: true
actors:
  - { id: hero, race: 0, mode: ONEHAND_SWORD, at: [100, 0, 0] }
steps:
  - { tick: 5, actor: hero, do: intercept_once, motion: COMBO_ATTACK_1 }
expect:
  - { tick: 50, until: 69, actor: hero, state: { at: [100, -60, 0] } }
