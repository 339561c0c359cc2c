title: The newest value wins on a bad link, and a late joiner gets it too
rules: [sync.variables]
assets: lab
ticks: 90
actors:
  - { id: hero, race: 0, main: true }
sync:
  peers:
    - { id: alice, latency: 30, jitter: 80, loss: 0.3 }
    - { id: bob, latency: 50 }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 20, do: set_var, actor: hero, name: hp, value: { int: 90 } }
    - { tick: 21, do: set_var, actor: hero, name: hp, value: { int: 80 } }
    - { tick: 22, do: set_var, actor: hero, name: hp, value: { int: 70 } }
    - { tick: 23, do: set_var, actor: hero, name: hp, value: { int: 60 } }
    - { tick: 50, do: publish, peer: bob }
expect:
  - { node: alice, tick: 70, until: 89, actor: hero, vars: { hp: { int: 60 } } }
  - { node: bob, tick: 70, until: 89, actor: hero, vars: { hp: { int: 60 } } }
