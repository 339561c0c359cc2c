title: At the default rate and 20 ms, the gap halves in every tick
rules: [sync.smooth]
assets: lab
deltas: [20]
ticks: 50
actors:
  - { id: hero, race: 0, main: true, at: [100, 0, 0] }
sync:
  peers:
    - { id: alice, latency: 50 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 20, node: alice, do: input, step: { actor: hero, do: place, at: [500, 0, 0] } }
    - { tick: 23, node: alice, do: input, step: { actor: hero, do: place, at: [50, 0, 0] } }
expect:
  - { node: alice, tick: 12, until: 19, actor: hero, shown: [100, 0, 0] }
  - { node: alice, tick: 20, actor: hero, shown: [300, 0, 0] }
  - { node: alice, tick: 21, actor: hero, shown: [400, 0, 0] }
  - { node: alice, tick: 22, actor: hero, shown: [450, 0, 0] }
  # It turns to the newest target.
  - { node: alice, tick: 23, actor: hero, shown: [250, 0, 0] }
  - { node: alice, tick: 45, actor: hero, shown: [50, 0, 0] }
  - { node: alice, tick: 20, until: 22, actor: hero, state: { at: [500, 0, 0] } }
  - { node: alice, tick: 20, until: 49, matches: authority }
