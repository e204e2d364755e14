// Package field is the table of everything that a terrain has for each cell.
//
// Checkpoints, the GPU, the step between levels, the forecast of memory, the viewport and exports all walk [All].
// So a new layer is one entry there, and a mention in the Fields of the process that writes it.
package field

import "slices"

// Field describes one quantity.
type Field struct {
	Name  string
	Label string // for a menu or a legend
	Unit  string // of a layer's values

	Storage Storage
	Integer bool // whether the terrain stores int32, and not float32
	Refine  Refinement
	// Fade is the share of an inherited field that counts on the next level, whose own it would otherwise drown out.
	Fade float32
	// MatchesPreview gives a build's layer the distribution of values that the preview's has.
	MatchesPreview bool
	// IsSediment says that it is a part of the sediment, so its layer is never deeper than what is left of that.
	IsSediment bool
	// IsCover says that it is a depth which lies on the ground, and is no part of it.
	IsCover bool

	Scale Scale
	// Colours run from the low end of the scale to the high end, as 0xRRGGBB.
	// Without them the viewport does not offer it.
	Colours []uint32
}

// IsLaid reports a layer that is 0 unless some process has laid it, and that cannot be estimated from the heights.
func (f *Field) IsLaid() bool { return f.IsSediment || f.IsCover }

// Storage says when a terrain has an array for a field.
type Storage int

// The kinds of storage.
const (
	OnDemand Storage = iota // from the first turn of a process that lists it
	Always
	Derived // never: it is worked out when it is asked for
	Coarse  // on a far coarser grid, whose size the pyramid chooses
)

// Refinement says how a field gets from one level to the next finer one.
type Refinement int

// The kinds of refinement.
const (
	Dropped      Refinement = iota // it begins afresh
	Interpolated                   // linearly, along the same meanders as the ground
	Inherited                      // it stays on the coarser grid, where the finer level looks it up
	WithGround                     // the kernel that refines the heights works it out
)

// Scale says how values become shades or colours.
type Scale int

// The kinds of scale.
const (
	Hidden      Scale = iota // it is no layer: snapshots, the viewport and exports do not have it
	Linear                   // from 0
	Logarithmic              // for values that span many powers of ten
	Signed                   // with 0 in the middle
)

// The fields that code refers to.
var (
	Heights = &Field{Name: "heights", Storage: Always, Integer: true, Refine: WithGround}
	Bedrock = &Field{Name: "bedrock", Storage: Always, Integer: true, Refine: WithGround}
	// Accounted is the heights when wear and deposit were last brought up to date.
	Accounted = &Field{Name: "accounted", Storage: Always, Integer: true}
	// Runoff is flow that is counted in integers, which drops can add in any order.
	Runoff = &Field{Name: "runoff", Integer: true}
	// Anchor is the large shape that a pyramid holds a level to.
	Anchor = &Field{Name: "anchor", Storage: Coarse}

	Sediment = &Field{Name: "sediment", Label: "Sediment", Unit: "m", Storage: Derived, Scale: Linear}

	Water = &Field{
		Name: "water", Label: "Water depth", Unit: "m", Refine: Interpolated,
		Scale: Linear, Colours: []uint32{0xe8e4da, 0x9fd4e0, 0x4aa0d0, 0x2262b0, 0x102a6c},
	}
	Wear = &Field{
		Name: "wear", Label: "Wear", Unit: "m", Storage: Always, Refine: WithGround, MatchesPreview: true,
		Scale: Linear, Colours: []uint32{0xeeebe4, 0xf7d08a, 0xf0934a, 0xd14a32, 0x7e1430},
	}
	Deposit = &Field{
		Name: "deposit", Label: "Deposit", Unit: "m", Storage: Always, Refine: Inherited, Fade: 0.75,
		MatchesPreview: true, Scale: Linear, Colours: []uint32{0xeeebe4, 0xc3e09a, 0x62bb80, 0x1f8a88, 0x174a78},
	}
	Flow = &Field{
		Name: "flow", Label: "Flow", Unit: "m", Storage: Always, Refine: Inherited, Fade: 1, MatchesPreview: true,
		Scale: Logarithmic, Colours: []uint32{0xeeeadb, 0xd3e4c4, 0x84ccbe, 0x35a0c4, 0x1f62b0, 0x14308a, 0x0b1550},
	}
	// Debris is the part of the sediment that has fallen from cliffs.
	Debris = &Field{
		Name: "debris", Label: "Debris", Unit: "m", Refine: Interpolated, IsSediment: true,
		Scale: Linear, Colours: []uint32{0xeeebe4, 0xdccaa8, 0xb89a70, 0x86684c, 0x4c382c},
	}
	Snow = &Field{
		Name: "snow", Label: "Snow depth", Unit: "m", Refine: Interpolated, IsCover: true,
		Scale: Linear, Colours: []uint32{0x8a857c, 0xb4c4d8, 0xd4e0f0, 0xeef3fa, 0xffffff},
	}
	Ice = &Field{
		Name: "ice", Label: "Ice depth", Unit: "m", Refine: Interpolated, IsCover: true,
		Scale: Linear, Colours: []uint32{0xeeebe4, 0xc4e8e8, 0x84ccdc, 0x489cc8, 0x2c5ca0},
	}
	Change = &Field{
		Name: "change", Label: "Change in height", Unit: "m", Storage: Derived,
		Scale: Signed, Colours: []uint32{0x8a1226, 0xd4553c, 0xf4b08a, 0xf0eeea, 0x96c6e0, 0x3f88c0, 0x123f80},
	}
)

// All is the table. Layers are listed to users in this order.
var All = []*Field{
	Heights, Bedrock, Accounted, Runoff, Anchor, Sediment, Water, Wear, Deposit, Flow, Change, Debris, Snow, Ice,
}

// Where lists the fields that pass a test.
func Where(test func(f *Field) bool) []*Field {
	return slices.DeleteFunc(slices.Clone(All), func(f *Field) bool { return !test(f) })
}

// Layers lists the fields that a snapshot can have beside its heights.
func Layers() []*Field { return Where(func(f *Field) bool { return f.Scale != Hidden }) }

// Layer returns the layer of that name, or nil.
func Layer(name string) *Field {
	for _, f := range All {
		if f.Name == name && f.Scale != Hidden {
			return f
		}
	}
	return nil
}
