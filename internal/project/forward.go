package project

// Sighting has been renamed.
type Sighting = Fingerprint

// Sight has been renamed.
var Sight = FingerprintOf

// Sighting has been renamed.
func (o Orphan) Sighting() Fingerprint { return o.Fingerprint() }
