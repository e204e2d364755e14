package terrain

import (
	"github.com/gully/gully/internal/portable"
)

// Resists reports whether hard rock or a lock can cut a transfer down.
func (s *State) Resists() bool { return s.IsHard() || s.HasLock() }

// Allow returns what the masks leave of an amount that running water takes from a cell at that height; below 0 it is
// laid down. The sediment goes first, and hardness does not slow it. fall is for Erodibility, and share is the taker's
// part of the cell.
func (s *State) Allow(rock *Rock, cell int, height int32, amount, fall, share float32) float32 {
	if amount > 0 && s.Masks.hard {
		bedrock := min(s.Bedrock[cell], height)
		if loose := float32(float32(height-bedrock) * share); loose < amount {
			amount = loose + float32((amount-loose)*rock.Erodibility(s.Masks, cell, bedrock, fall))
		}
	}
	if s.HasLock() {
		below, above := s.Room(cell, height)
		amount = portable.Clamp(float32(amount*s.Freedom(cell)),
			float32(-float32(above)*share), float32(float32(below)*share))
	}
	return amount
}

// ClampToAsked keeps what the masks have allowed between 0 and what was asked, which rounding may have taken it past.
func ClampToAsked(allowed, asked int32) int32 { return min(max(allowed, min(asked, 0)), max(asked, 0)) }

// Loosen returns what is taken from a cell by an effort that would take that much of bare rock. The sediment goes
// first, softness times as fast. looseness is 1 - 1/softness. An effort below 0 is returned as it is.
func Loosen(effort, sediment, softness, looseness float32) float32 {
	return effort + float32(portable.Greatest(portable.Least(sediment, effort*softness), 0)*looseness)
}
