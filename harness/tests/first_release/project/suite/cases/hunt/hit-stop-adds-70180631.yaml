title: The subject differs in hit_stop at tick 6
assets: lab
deltas: [16, 16, 16, 16, 16, 172, 16]
ticks: 7
actors:
  - { id: a1, race: 0, team: 1 }
  - { id: a2, race: 0, mode: ONEHAND_SWORD }
  - { id: a3, race: 0, team: 1 }
steps:
  - { tick: 0, actor: a2, do: combo_input }
