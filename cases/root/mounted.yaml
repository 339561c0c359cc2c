title: A rider's root motion takes its horse along
rules: [root.accumulation]
assets: lab
ticks: 60
root_motion: true
actors:
  - { id: hero, race: 0, horse: 20101, facing: 180 }
steps:
  - { tick: 0, actor: hero, do: intercept_once, motion: WALK }
expect:
  - { tick: 59, actor: hero, state: { at: [0, 120, 0] } }
  - { tick: 59, actor: hero.horse, state: { at: [0, 120, 0] } }
