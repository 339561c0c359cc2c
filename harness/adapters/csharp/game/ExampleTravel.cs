// Root motion: how far the clips that are playing, or still fading out, carry a character.
// Names such as travel.move are rules of m2parity's docs/behaviour.md.
#nullable enable

using System;
using System.Collections.Generic;
using System.Numerics;

namespace Example
{
    public sealed class Travel
    {
        private sealed class Layer
        {
            public Vector3 Travel;
            public bool HasTravel, Once, IsFading;
            public float Length, Speed, Begin, Clock, FadeIn, FadeStart, FadeOut;
        }

        private const float LeastWeight = 0.001f;

        // The newest is last.
        private readonly List<Layer> _layers = new();
        // The seconds of a clip that one tick covers. It follows the ticks' length, with a lag.
        private float _stride = 0.03f;
        private int _clockStep;

        // travel.layers
        public void AddLayer(Clip clip, Entry entry, float time)
        {
            if (_layers.Count > 0)
            {
                Layer last = _layers[^1];
                (last.IsFading, last.FadeStart, last.FadeOut) = (true, time, entry.Blend);
            }
            _layers.Add(new Layer
            {
                Travel = clip.Travel.GetValueOrDefault(),
                HasTravel = clip.Travel.HasValue,
                Once = entry.Once,
                Length = clip.Length,
                Speed = entry.Speed,
                Begin = time,
                Clock = time,
                FadeIn = _layers.Count > 0 ? entry.Blend : 0,
            });
            DropFaded();
        }

        // travel.clock and travel.stride. The time is the character's before the advance.
        public void Commit(float time, float advance)
        {
            int step = (int)(time * 120);
            if (step <= 1 || step != _clockStep)
            {
                _clockStep = step;
                foreach (Layer layer in _layers) layer.Clock = time;
                DropFaded();
            }
            _stride += (advance - _stride) / 4;
        }

        // travel.move
        public Vector3 Movement(float heading)
        {
            var sum = Vector3.Zero;
            float weights = 0;
            foreach (Layer layer in _layers)
            {
                float weight = WeightOf(layer), seconds = _stride * layer.Speed;
                if (weight <= LeastWeight || !layer.HasTravel) continue;
                if (layer.Once) // travel.once
                {
                    float to = (layer.Clock - layer.Begin) * layer.Speed, from = to - seconds;
                    if (from >= layer.Length) continue;
                    seconds = Math.Min(to, layer.Length) - Math.Max(from, 0);
                }
                sum += layer.Travel * (weight * seconds / layer.Length);
                weights += weight;
            }
            var turn = Matrix4x4.CreateRotationZ(heading * MathF.PI / 180);
            return weights > 0 ? Vector3.Transform(sum / weights, turn) : sum;
        }

        // travel.weight
        private static float WeightOf(Layer layer)
        {
            if (!layer.IsFading)
                return layer.FadeIn == 0 ? 1 : Smooth((layer.Clock - layer.Begin) / layer.FadeIn);
            if (layer.FadeOut == 0) return 1;
            return 1 - Smooth((layer.Clock - layer.FadeStart) / layer.FadeOut);
        }

        private static float Smooth(float share)
        {
            share = Math.Clamp(share, 0, 1);
            return share * share * (3 - 2 * share);
        }

        private void DropFaded() =>
            _layers.RemoveAll(it => it.IsFading && it.Clock >= it.FadeStart + it.FadeOut);
    }
}
