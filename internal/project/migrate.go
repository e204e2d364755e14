package project

import "bytes"

// version is that of the files that this release writes. It rises only when an older release would get another terrain,
// as readers ignore keys that they do not know.
const version = len(migrations) + 1

// migrations[n-1] turns version n into version n+1. The reader applies them to each part as it loads it, so the rest of
// the package knows only the newest form. A log and a recipe have versions of their own, which sim migrates.
var migrations = [...]struct {
	manifest func(m *manifest)
	log      func(take takeRecord, log []byte) []byte
}{
	{manifest: func(m *manifest) { m.Outdated = true }, log: withBlackAtZero},
}

// migrate leaves Version as the file has it, for migrateLog.
func (m *manifest) migrate() {
	for _, step := range migrations[m.Version-1:] {
		step.manifest(m)
	}
}

func (m *manifest) migrateLog(take takeRecord, log []byte) []byte {
	for _, step := range migrations[m.Version-1:] {
		log = step.log(take, log)
	}
	return log
}

// withBlackAtZero spells out that version 1 put the black of an unscaled picture at 0 m.
// The take's strokes and levels are at heights that depend on it.
func withBlackAtZero(take takeRecord, log []byte) []byte {
	if s := take.Source; s == nil || s.FullScale <= 0 || s.Black != s.White {
		return log
	}
	const high = `\nheight_max = \"auto\"`
	return bytes.ReplaceAll(log, []byte(`height_min = \"auto\"`+high), []byte(`height_min = 0`+high))
}
