title: A case with only expectations
assets: lab
ticks: 10
actors:
  - { id: hero, race: 0, main: true }
steps:
  - { tick: 2, actor: hero, do: move }
expect:
  - { tick: 2, actor: hero, state: { motion: GENERAL/RUN } }
