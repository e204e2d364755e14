package terrain

import (
	"github.com/gully/gully/internal/portable"
)

// ClampToAsked keeps what the masks have allowed between 0 and what was asked, which rounding may have taken it past.
func ClampToAsked(allowed, asked int32) int32 { return min(max(allowed, min(asked, 0)), max(asked, 0)) }

// Loosen returns what is taken from a cell by an effort that would take that much of bare rock. The sediment goes
// first, softness times as fast. looseness is 1 - 1/softness. An effort below 0 is returned as it is.
func Loosen(effort, sediment, softness, looseness float32) float32 {
	return effort + float32(portable.Greatest(portable.Least(sediment, effort*softness), 0)*looseness)
}
