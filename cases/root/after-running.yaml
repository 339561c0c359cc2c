title: A motion that completes after a loop is judged from where it began
rules: [root.accumulation]
assets: lab
ticks: 100
root_motion: true
actors:
  - { id: hero, race: 0 }
steps:
  - { tick: 0, actor: hero, do: move }
  - { tick: 40, actor: hero, do: intercept_once, motion: WALK }
expect:
  - { actor: hero, motion: GENERAL/WALK, entry: 40 }
