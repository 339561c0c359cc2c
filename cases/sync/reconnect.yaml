title: A peer that comes back starts from nothing, and its old input is gone
rules: [sync.disconnect]
assets: lab
ticks: 100
actors:
  - { id: hero, race: 0, main: true }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
sync:
  peers:
    - { id: alice, latency: 50, outages: [[18, 24]] }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 20, node: alice, do: input, step: { actor: hero, do: die } }
    - { tick: 22, do: set_control, actor: hero, peer: null }
    - { tick: 25, do: disconnect, peer: alice }
    - { tick: 27, do: connect, peer: alice }
    - { tick: 27, do: set_control, actor: hero, peer: alice }
    - { tick: 45, do: publish, peer: alice }
    - { tick: 70, node: alice, do: input, step: { actor: hero, do: move } }
expect:
  - { node: alice, tick: 25, until: 44, worlds: [], actors: [] }
  - { tick: 45, record: { type: answer, do: publish, ok: true } }
  - { tick: 0, until: 99, actor: hero, state: { dead: false } }
  - { actor: hero, motion: GENERAL/RUN, entry: 70 }
  - { node: alice, tick: 60, until: 99, matches: authority }
