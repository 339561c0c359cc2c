title: Hit-stop delays root motion and takes nothing from it
rules: [root.accumulation]
assets: lab
ticks: 70
root_motion: true
actors:
  - { id: hero, race: 0, mode: ONEHAND_SWORD }
steps:
  - { tick: 0, actor: hero, do: intercept_once, motion: COMBO_ATTACK_1 }
  - { tick: 10, actor: hero, do: hit_stop, seconds: 0.3 }
expect:
  - { tick: 69, actor: hero, state: { at: [0, -60, 0] } }
