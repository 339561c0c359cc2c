title: A gap of 500 is smoothed, and a longer one is closed at once
rules: [sync.snap]
assets: lab
deltas: [20]
ticks: 60
actors:
  - { id: hero, race: 0, main: true }
sync:
  peers:
    - { id: alice, latency: 50 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 20, node: alice, do: input, step: { actor: hero, do: place, at: [500, 0, 0] } }
    - { tick: 50, node: alice, do: input, step: { actor: hero, do: place, at: [1001, 0, 0] } }
expect:
  - { node: alice, tick: 20, actor: hero, shown: [250, 0, 0] }
  - { node: alice, tick: 50, until: 59, actor: hero, shown: [1001, 0, 0] }
