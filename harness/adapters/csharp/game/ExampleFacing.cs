// Where a character faces, and its two ways of turning: over a set time, and at a set rate.
// All angles are degrees. Names such as walk.steer are rules of m2parity's docs.
#nullable enable

using System;

namespace Example
{
    public sealed class Facing
    {
        private enum Side { None, Left, Right }

        private const float TurnSeconds = 0.1f, FastRate = 1200, SlowRate = 500;

        // Where its model looks, where it travels, and where its turn ends.
        public float Angle, Heading, Goal;

        private bool _isTurning;
        private float _turnFrom, _turnBegan, _rate;
        private Side _side;

        public static float Wrap(float angle) => (angle + 360) % 360;

        public void Set(float angle) => (Angle, Goal, _isTurning) = (angle, angle, false);

        // turn.blend
        public void TurnTo(float goal, float time)
        {
            if (Angle == goal) return;
            (Goal, _isTurning, _turnFrom, _turnBegan) = (goal, true, Angle % 360, time);
        }

        // The turn phase.
        public void UpdateTurn(float time)
        {
            if (!_isTurning || time >= _turnBegan + TurnSeconds)
            {
                Angle = Goal;
                return;
            }
            float from = _turnFrom, share = (time - _turnBegan) / TurnSeconds;
            if (from < Goal && MathF.Floor(360 - Goal + from) < Goal - from)
                Angle = 360 + from + (Goal - 360 - from) * share;
            else if (from >= Goal && 360 - from + Goal <= from - Goal)
                Angle = from + (Goal + 360 - from) * share;
            else
                Angle = from + (Goal - from) * share;
            Heading = Angle;
        }

        // walk.steer
        public void Steer(float to)
        {
            float apart = Math.Abs(to - Angle);
            _rate = Math.Min(apart, 360 - apart) > 45 ? FastRate : SlowRate;
            Heading = Wrap(to);
            _side = Way(Angle, Heading);
        }

        // walk.swing
        public void Swing(float seconds)
        {
            if (_side == Side.None) return;
            float direction = Way(Angle, Heading) == Side.Left ? 1 : -1;
            float swung = Wrap(Angle + direction * _rate * seconds);
            if (Way(swung, Heading) != _side) (swung, _side) = (Heading, Side.None);
            Set(swung);
        }

        private static Side Way(float from, float to)
        {
            if (from < 180) return to < from || 360 - to + from < 180 ? Side.Right : Side.Left;
            return to > from || 360 - from + to < 180 ? Side.Left : Side.Right;
        }
    }
}
