title: What changed out of one peer's view is there when the actor is back
rules: [sync.view]
assets: lab
ticks: 70
actors:
  - { id: hero, race: 0, main: true }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
steps:
  - { tick: 25, actor: hound, do: place, at: [300, 0, 0] }
sync:
  peers:
    - { id: alice, latency: 50 }
    - { id: bob, latency: 50 }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 0, do: publish, peer: bob }
    - { tick: 10, do: set_visible, actor: hound, peer: alice, value: false }
    - { tick: 25, do: set_var, actor: hound, name: hp, value: { int: 7 } }
    - { tick: 45, do: set_visible, actor: hound, peer: alice, value: true }
expect:
  - { node: alice, tick: 25, until: 44, actors: [hero] }
  - { node: bob, tick: 15, until: 69, actors: [hero, hound] }
  - { node: alice, tick: 60, actor: hound, state: { at: [300, 0, 0] }, vars: { hp: { int: 7 } } }
  - { node: alice, tick: 60, until: 69, matches: authority }
