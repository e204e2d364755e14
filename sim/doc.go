// Package sim is Gully's erosion engine. Heights in memory and a [Recipe] go in, and [Snapshot]s come out.
//
// The same recipe and source give the same bits on every run, at any thread count,
// with or without AVX2, and however the run is split into calls of [Engine.Advance].
//
// Later releases may add fields to any struct, so name the fields in a literal, and do not compare structs with ==.
// The lists of layers, masks, tools, processes and presets may grow too.
// The wording of errors, notes, labels and help may change.
package sim
