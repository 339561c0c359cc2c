// A character that the server drives: it runs to the point of each command, and acts there.
// Names such as command.due are rules of m2parity's docs/game.md.
#nullable enable

using System;
using System.Collections.Generic;
using System.Numerics;

namespace Example
{
    public enum Kind { Monster = 0, Npc = 1, Stone = 2, Door = 4, Pc = 6 }

    // What a move packet asks for. Skill + n is SKILL_n.
    public enum Function { Wait, Move, Attack, Combo, MobSkill, Skill = 128 }

    public struct Arrival
    {
        public uint Vid;
        public Kind Kind;
        public int Race, Weapon;
        public Vector3 At;
        public float Facing, MoveSpeed, AttackSpeed;
        public bool Spawns;
    }

    public struct Command
    {
        public Function Function;
        public int Arg;
        public Vector3 Point;
        public float Facing;
        public long Time;
    }

    public sealed class Character : Actor
    {
        private const int PlayerRaces = 8, NormalAttackIndex = 13, MovingSkillFlag = 16;
        private const float FadeInSeconds = 0.5f, GaitBlend = 0.15f, Blend = 0.1f;

        public readonly uint Vid;
        public readonly Facing Facing = new();
        // In the client's axes: centimetres, with z up.
        public Vector3 At;
        public float Alpha;

        private readonly Travel _travel = new();
        private readonly float _moveSpeed, _attackSpeed;
        // Each with the time at which it is due, and how late they come on average, in ms.
        private readonly List<Command> _commands = new();
        private long _gap;
        private bool _isFadingIn = true, _isWalking, _isGoing;
        private float _lastAdvance;
        private Vector3 _movement, _source;
        // The command to carry out on arrival at its point.
        private Command _then;

        // add.create
        public Character(Stage stage, Arrival arrival)
            : base(stage, arrival.Race, arrival.Kind == Kind.Pc && arrival.Race >= PlayerRaces)
        {
            (Vid, At) = (arrival.Vid, arrival.At);
            (_moveSpeed, _attackSpeed) = (arrival.MoveSpeed, arrival.AttackSpeed);
            Facing.Set(arrival.Facing);
            Mode = ModeFor(arrival.Weapon);
            bool spawns = arrival.Spawns && arrival.Kind != Kind.Pc; // add.entrance
            Intercept(spawns ? "SPAWN" : "WAIT", once: spawns, Blend);
        }

        private bool IsWaiting => Motion is "WAIT" or "INTRO_WAIT" or "STOP";
        private bool IsMoving => Motion is "WALK" or "RUN";
        private bool IsCasting => Motion.Split('_')[0] is "SKILL" or "SPECIAL";

        // command.due
        public void QueueCommand(Command command, uint serverTime)
        {
            _gap = (70 * _gap + 30 * (serverTime - command.Time)) / 100;
            command.Time += _gap;
            _commands.Add(command);
        }

        // move.gait
        public void SetWalking(bool isWalking)
        {
            _isWalking = isWalking;
            if (Motion == (isWalking ? "RUN" : "WALK")) Move();
        }

        // A character's phases of game.order.
        public void Update(uint serverTime)
        {
            TakeCommands(serverTime);
            Facing.UpdateTurn(Time);
            if (Motion != "WAIT") _movement = _travel.Movement(Facing.Heading); // travel.wait
            if (_movement != Vector3.Zero) At.Z = 0; // game.ground
            if (_isGoing && IsMoving) Approach();
            if (IsMoving) Facing.Swing(_lastAdvance);
            UpdateMotion();
        }

        public void Commit(float seconds)
        {
            _travel.Commit(Time, seconds);
            Time += seconds;
            _lastAdvance = seconds;
            if (_isFadingIn) // alpha.fade
            {
                Alpha = Math.Min(Time / FadeInSeconds, 1);
                _isFadingIn = Alpha < 1;
            }
            At += _movement;
            _movement = Vector3.Zero;
        }

        protected override void PlayClip()
        {
            base.PlayClip();
            _travel.AddLayer(Clip, Current, Time);
        }

        private void TakeCommands(uint serverTime)
        {
            while (_commands.Count > 0 && _commands[0].Time <= serverTime)
            {
                Command command = _commands[0];
                _commands.RemoveAt(0);
                if (IsCasting && !Clip.CanCancel) return; // command.lost
                float distance = Distance(At, command.Point);
                bool isFar = command.Function == Function.Wait ? distance > 1 : distance >= 50;
                if (isFar || command.Function == Function.Move) SetOff(command);
                else ObeyInPlace(command);
            }
        }

        // command.set-off: the clip's travel carries it there, whatever the packet's duration.
        private void SetOff(Command command)
        {
            (_source, _then, _isGoing) = (At, command, true);
            if (!IsMoving) Move();
        }

        // command.wait and command.near
        private void ObeyInPlace(Command command)
        {
            _isGoing = false;
            if (IsMoving || (command.Function == Function.Wait && !IsWaiting)) Halt();
            At = command.Point;
            if (command.Function is Function.Attack or Function.MobSkill)
                Facing.TurnTo(command.Facing, Time);
            else if (command.Function != Function.Combo)
                FaceAtOnce(command.Facing);
            Act(command);
        }

        // The arrival phase.
        private void Approach()
        {
            Facing.Steer(Bearing(_source, _then.Point));
            float total = Distance(_source, _then.Point), done = Distance(_source, At);
            if (total - done < -100) // arrive.overshoot
            {
                _source = At;
                Facing.Steer(Bearing(At, _then.Point));
                if (_then.Function == Function.Move) _then.Function = Function.Wait;
            }
            else if (done <= total && total <= Distance(_source, At + _movement))
            {
                Arrive();
            }
        }

        private void Arrive()
        {
            if (_then.Function == Function.Move) return; // arrive.move: it runs on
            if (_then.Function is Function.Wait or >= Function.Skill)
            {
                Facing.Steer(_then.Facing);
                Facing.TurnTo(_then.Facing, Time);
            }
            else if (_then.Function != Function.Combo)
            {
                FaceAtOnce(_then.Facing);
            }
            if (_then.Function < Function.Skill) // arrive.wait and arrive.act, but not arrive.skill
            {
                Halt();
                (At, _movement) = (_then.Point, Vector3.Zero);
            }
            Act(_then);
        }

        // Starts the motion that a command asks for, if any.
        private void Act(Command command)
        {
            switch (command.Function)
            {
                case Function.Attack when Race.NormalAttacks.TryGetValue(Mode, out string? attack):
                    Strike(attack, command.Facing);
                    break;
                case Function.Combo:
                    int step = command.Arg - NormalAttackIndex;
                    Strike(step == 0 ? "NORMAL_ATTACK" : $"COMBO_ATTACK_{step}", command.Facing);
                    break;
                case Function.MobSkill:
                    Intercept($"SPECIAL_{command.Arg + 1}", once: true, Blend);
                    break;
                case >= Function.Skill:
                    bool moves = (command.Arg & MovingSkillFlag) != 0;
                    UseSkill($"SKILL_{command.Function - Function.Skill}", moves);
                    break;
            }
        }

        // attack.direct
        private void Strike(string motion, float toward)
        {
            if (!IsWaiting) Halt();
            Facing.TurnTo(toward, Time);
            Facing.Heading = toward;
            Intercept(motion, once: true, Blend, _attackSpeed);
        }

        // skill.use and walk.skill
        private void UseSkill(string motion, bool moves)
        {
            _isGoing = moves;
            if (moves && !IsMoving) Move();
            else if (!moves && IsMoving) Stop(GaitBlend);
            Facing.Steer(Facing.Goal);
            Intercept(motion, once: true, Blend);
        }

        private void FaceAtOnce(float angle)
        {
            Facing.Steer(angle);
            Facing.Set(angle);
        }

        // move.gait
        private void Move() => SetLoop(_isWalking ? "WALK" : "RUN", GaitBlend, _moveSpeed);

        // walk.halt
        private void Halt()
        {
            _isGoing = false;
            Stop(GaitBlend);
        }

        // add.mode, by the weapon's item. A real port looks up the item's type.
        private static string ModeFor(int weapon) => weapon switch
        {
            10 => "ONEHAND_SWORD",
            1000 => "DUALHAND_SWORD",
            2000 => "BOW",
            3000 => "TWOHAND_SWORD",
            5000 => "BELL",
            7000 => "FAN",
            27400 => "FISHING",
            _ => "GENERAL",
        };

        // Over the ground.
        private static float Distance(Vector3 a, Vector3 b) =>
            new Vector2(b.X - a.X, b.Y - a.Y).Length();

        // The facing that leads there: 0 is toward -y, and 90 toward +x.
        private static float Bearing(Vector3 from, Vector3 to)
        {
            float x = MathF.Floor(to.X - from.X), y = MathF.Floor(to.Y - from.Y);
            return x == 0 && y == 0 ? 90 : Facing.Wrap(MathF.Atan2(x, -y) * 180 / MathF.PI);
        }
    }
}
