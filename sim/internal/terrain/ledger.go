package terrain

// Ledger accounts for the map's material, in metres of height times cells.
// Eroded - Deposited = Exported + what the running process has in transit.
type Ledger struct {
	Eroded, Deposited float64 // each cell's net fall and rise between two Accounts, without uplift
	Exported          float64 // what left the map or reached the sea, less what came in
	Uplifted          float64
	Edited            float64 // by brushes and filters
	Resampled         float64 // gained by rounding to a coarser quantum, and by what a pyramid moves
}

// totals is the ledger since the quantum was last chosen, in exact units. earlier is the ledger up to then.
type totals struct {
	earlier                     Ledger
	eroded, deposited, uplifted int64
	marginBaseline              int64 // the margin's volume if nothing had come or gone
	mapLand, marginLand         int64 // live cells
}

// Ledger returns the totals so far, including what has changed since the last Account.
func (t *Terrain) Ledger() Ledger {
	now := t.measure(thePending)
	return t.ledger(&now)
}

func (t *Terrain) ledger(now *mapStats) Ledger {
	t.syncCounters()
	l := t.earlier
	l.Eroded += float64(t.eroded+int64(now.pending.fall)) * t.Quantum
	l.Deposited += float64(t.deposited+int64(now.pending.rise)) * t.Quantum
	l.Exported += float64(t.Lost+int64(now.margin.volume)-t.marginBaseline) * t.Quantum
	l.Uplifted += float64(t.uplifted) * t.Quantum
	return l
}

// times returns the ledger for cells that are that many times smaller.
func (l Ledger) times(ratio float64) Ledger {
	for _, volume := range []*float64{&l.Eroded, &l.Deposited, &l.Exported, &l.Uplifted, &l.Edited, &l.Resampled} {
		*volume = float64(*volume * ratio)
	}
	return l
}

// Sum adds cells up without overflow.
func Sum(cells []int32) (total int64) {
	for _, height := range cells {
		total += int64(height)
	}
	return total
}
