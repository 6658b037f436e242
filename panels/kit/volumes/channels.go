package volumes

import (
	"vitrine/engine/volume"
	"vitrine/panels/state"
)

func (v *View) channelOf(frame int) int { return frame % max(v.Data.Channels, 1) }

// Typical returns the first uploaded frame of the channel that shows, for defaults that must not move with the time.
// It may have left the GPU.
func (v *View) Typical() *volume.Volume {
	if v.GPU == nil {
		return nil
	}
	return v.upload.typical[v.channelOf(v.GPU.Frame)]
}

// SetFrame chooses a time and a channel. Each channel has a level and a window of its own, as their values are unrelated.
func (v *View) SetFrame(frame int) {
	v.Shared.Change("Choose a frame", func(s *state.Volume) {
		from, to := v.channelOf(s.Frame), v.channelOf(frame)
		if s.Frame = frame; from == to {
			return
		}
		if s.Tones == nil {
			s.Tones = map[int]state.Tone{}
		}
		if !s.Untuned {
			s.Tones[from] = state.Tone{Level: s.Level, Window: s.Window}
		}
		tone, seen := s.Tones[to]
		if s.Untuned = !seen; seen {
			s.Level, s.Window = tone.Level, tone.Window
		}
	})
}

// tuneChannel gives a new channel its defaults, once its values are known.
func (v *View) tuneChannel() {
	if v.GPU == nil {
		return
	}
	channel := v.channelOf(v.GPU.Frame)
	if v.upload.typical[channel] == nil {
		v.upload.typical[channel] = v.GPU
	}
	if now := v.Shared.Get(); now.Untuned && v.channelOf(now.Frame) == channel {
		v.Shared.Change("", func(s *state.Volume) {
			s.Level, s.Window, s.Untuned = v.Typical().DefaultLevel, v.Typical().DefaultWindow, false
		})
	}
}
