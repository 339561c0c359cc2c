title: Withdrawing is true only while the peer has the world
rules: [sync.publish]
assets: lab
ticks: 70
actors:
  - { id: hero, race: 0, main: true }
sync:
  peers:
    - { id: alice, latency: 50 }
  steps:
    - { tick: 0, do: withdraw, peer: alice }
    - { tick: 1, do: publish, peer: alice }
    - { tick: 20, do: withdraw, peer: alice }
    - { tick: 21, do: withdraw, peer: alice }
    - { tick: 45, do: publish, peer: alice }
expect:
  - { tick: 0, record: { type: answer, do: withdraw, ok: false } }
  - { tick: 20, record: { type: answer, do: withdraw, ok: true } }
  - { tick: 21, record: { type: answer, do: withdraw, ok: false } }
  - { tick: 45, record: { type: answer, do: publish, ok: true } }
  - { node: alice, tick: 40, worlds: [], actors: [] }
  - { node: alice, tick: 65, until: 69, matches: authority }
