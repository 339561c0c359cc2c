// A small port that shows other characters: it handles packets and runs the tick.
// Names such as net.budget are rules of m2parity's docs/game.md.
#nullable enable

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using M2Parity;

namespace Example
{
    // The packets' layouts are in m2parity's docs/game-format.md.
    public sealed class Client
    {
        private enum Header { Add = 1, Remove = 2, Move = 3, WalkMode = 111, Details = 136 }

        private const int PacketsPerTick = 3;
        private const float FadeOutRate = 1.5f;

        [NonSerialized] public Stage Stage;
        // The server's clock, in ms.
        public uint ServerTime;

        private readonly uint _mainVid;
        private readonly List<byte> _unread = new();
        // In VID order.
        private readonly List<Character> _present = new();
        // In the order in which they were removed.
        private readonly List<Character> _leaving = new();
        private bool _isLoading = true;
        // The first packet of a pc or an npc, which waits for its second.
        private Arrival _halfAdded;

        public Client(Stage stage, uint mainVid) => (Stage, _mainVid) = (stage, mainVid);

        public IEnumerable<Character> Characters => _present.Concat(_leaving);

        public void Receive(byte[] bytes) => _unread.AddRange(bytes);

        // game.order
        public void Tick(float seconds)
        {
            HandlePackets();
            foreach (Character character in _present) character.Update(ServerTime);
            foreach (Character character in _present) character.Commit(seconds);
            foreach (Character character in _leaving.ToList())
            {
                character.Update(ServerTime);
                character.Commit(seconds);
                character.Alpha -= FadeOutRate * seconds; // add.remove
                if (character.Alpha < 0) Despawn(character, _leaving);
            }
        }

        // net.budget
        private void HandlePackets()
        {
            var input = new BinaryReader(new MemoryStream(_unread.ToArray()));
            int budget = _isLoading ? int.MaxValue : PacketsPerTick;
            for (; budget > 0 && input.BaseStream.Position < _unread.Count; budget--) Handle(input);
            _unread.RemoveRange(0, (int)input.BaseStream.Position);
            _isLoading = false;
        }

        // net.unknown: a packet about a character that is not present does nothing.
        private void Handle(BinaryReader input)
        {
            switch ((Header)input.ReadByte())
            {
                case Header.Add:
                    _halfAdded = ReadArrival(input);
                    if (_halfAdded.Kind is not (Kind.Pc or Kind.Npc)) Add(_halfAdded);
                    break;
                case Header.Details:
                    input.ReadBytes(31);
                    _halfAdded.Weapon = input.ReadUInt16();
                    input.ReadBytes(20);
                    Add(_halfAdded);
                    break;
                case Header.Move:
                    var (vid, command) = ReadCommand(input);
                    if (vid != _mainVid) Find(vid)?.QueueCommand(command, ServerTime);
                    break;
                case Header.WalkMode:
                    var (walker, isWalking) = (Find(input.ReadUInt32()), input.ReadBoolean());
                    walker?.SetWalking(isWalking);
                    break;
                case Header.Remove:
                    if (Find(input.ReadUInt32()) is not Character leaver) break;
                    leaver.Alpha = 1;
                    _present.Remove(leaver);
                    _leaving.Add(leaver);
                    break;
                default:
                    throw new InvalidDataException("the example does not know this packet");
            }
        }

        private static Arrival ReadArrival(BinaryReader input)
        {
            var arrival = new Arrival { Vid = input.ReadUInt32(), Facing = input.ReadSingle() };
            arrival.At = ReadPoint(input);
            input.ReadInt32(); // z
            arrival.Kind = (Kind)input.ReadByte();
            arrival.Race = input.ReadUInt16();
            arrival.MoveSpeed = input.ReadByte() / 100f;
            arrival.AttackSpeed = input.ReadByte() / 100f;
            arrival.Spawns = input.ReadByte() == 2;
            input.ReadUInt64(); // affects
            return arrival;
        }

        private static (uint Vid, Command Command) ReadCommand(BinaryReader input)
        {
            var command = new Command { Function = (Function)input.ReadByte() };
            command.Arg = input.ReadByte();
            command.Facing = input.ReadByte() * 5;
            uint vid = input.ReadUInt32();
            command.Point = ReadPoint(input);
            command.Time = input.ReadUInt32();
            input.ReadUInt32(); // duration
            return (vid, command);
        }

        // The map's y runs the other way.
        private static Vector3 ReadPoint(BinaryReader input) =>
            new(input.ReadInt32(), -input.ReadInt32(), 0);

        private Character? Find(uint vid) => _present.Find(character => character.Vid == vid);

        private void Add(Arrival arrival)
        {
            if (Find(arrival.Vid) is Character old) Despawn(old, _present); // add.again
            _present.Add(new Character(Stage, arrival));
            _present.Sort((a, b) => a.Vid.CompareTo(b.Vid));
        }

        private void Despawn(Character character, List<Character> from)
        {
            from.Remove(character);
            Stage.Report(character, "despawn", new Json());
        }
    }
}
