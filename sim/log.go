package sim

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gully/gully/internal/limits"
)

const logVersion = 1

// These bound the parts of a log, so that a take knows whether it will fit without writing it.
const (
	placeBytes    = 112 // with the key and the comma that lead to it
	editBytes     = 1 << 20
	allEditsBytes = limits.LogBytes - 2*limits.RecipeBytes // the rest is for the recipe, with JSON's escapes
)

// logFile is the stored form of a take and its playhead.
type logFile struct {
	Version  int         `json:"version"`
	Recipe   string      `json:"recipe"`
	MoreLaps loggedLaps  `json:"more_laps,omitempty"`
	Playhead loggedPlace `json:"playhead"`
	End      loggedPlace `json:"end"`
	Edits    loggedEdits `json:"edits"`
}

type loggedPlace struct {
	Level  int     `json:"level,omitempty"`
	Lap    int     `json:"lap,omitempty"`
	LapEnd bool    `json:"lap_end,omitempty"`
	Stage  int     `json:"stage,omitempty"`
	Repeat int     `json:"repeat,omitempty"`
	Member int     `json:"member,omitempty"`
	Share  float64 `json:"share"`
}

type loggedEdit struct {
	At     loggedPlace `json:"at"`
	Key    string      `json:"key,omitempty"`
	Value  string      `json:"value,omitempty"`
	Stroke *Stroke     `json:"stroke,omitempty"`
}

func (p position) logged() loggedPlace {
	if p == lapEnd(p.level, p.lap) {
		return loggedPlace{Level: p.level, Lap: p.lap, LapEnd: true, Share: 1}
	}
	return loggedPlace{Level: p.level, Lap: p.lap, Stage: p.block, Repeat: p.repeat, Member: p.member, Share: p.share}
}

func (p loggedPlace) on(c course) (position, error) {
	at := position{p.Level, p.Lap, p.Stage, p.Repeat, p.Member, p.Share}
	if p.LapEnd {
		at = lapEnd(p.Level, p.Lap)
	}
	if !c.has(at) || at.logged() != p {
		return at, fmt.Errorf("the recipe has no such point as %s", marshal(p))
	}
	return at, nil
}

// bytes is the most that the edit takes up in a log, wherever it is moved to.
func (e loggedEdit) bytes() int {
	e.At = loggedPlace{}
	return len(marshal(e)) + placeBytes
}

func marshal(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // every number is finite
	}
	return text
}

// strictly returns a decoder that refuses unknown keys, as they would stand for another terrain.
func strictly(text []byte) *json.Decoder {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder
}

var errLapsOutOfRange = errors.New("its laps are out of range")

type loggedLaps []int

func (l *loggedLaps) UnmarshalJSON(text []byte) error {
	if bytes.Count(text, []byte(",")) >= len(laps{}) {
		return errLapsOutOfRange
	}
	return json.Unmarshal(text, (*[]int)(l))
}

type loggedEdits []loggedEdit

// UnmarshalJSON stops at the limits, as three bytes of a list can stand for a hundred in memory.
func (l *loggedEdits) UnmarshalJSON(text []byte) error {
	list := strictly(text)
	if first, err := list.Token(); err != nil || first != json.Delim('[') {
		return errors.New("its edits are not a list")
	}
	*l = nil
	for size := 0; list.More(); {
		var item json.RawMessage
		if err := list.Decode(&item); err != nil {
			return err
		}
		if len(item) > editBytes {
			return fmt.Errorf("edit %d is longer than a stroke of %d dabs", len(*l)+1, maxDabs)
		}
		var change loggedEdit
		if err := strictly(item).Decode(&change); err != nil {
			return fmt.Errorf("edit %d: %w", len(*l)+1, err)
		}
		if (change.Stroke == nil) == (change.Key+change.Value == "") {
			return fmt.Errorf("edit %d needs either a stroke or a key and a value", len(*l)+1)
		}
		if change.Stroke != nil {
			size += len(`{"east":0,"south":0},`) * len(change.Stroke.Dabs)
		}
		if len(*l) == maxEdits || size > allEditsBytes {
			return errTooManyEdits
		}
		*l = append(*l, change)
	}
	return nil
}

// Log returns the checkpoint and its take as versioned JSON: the recipe, the edits and the playhead, but not the source or the masks' images.
func (c *Checkpoint) Log() []byte {
	f := logFile{Version: logVersion, Recipe: string(c.origin.recipe.TOML()), Playhead: c.at.logged(), End: c.end.logged(), Edits: loggedEdits{}}
	if c.origin.moreLaps != (laps{}) {
		f.MoreLaps = c.origin.moreLaps[:]
	}
	for _, change := range c.edits {
		f.Edits = append(f.Edits, loggedEdit{change.at.logged(), change.key, change.value, change.stroke})
	}
	return marshal(f)
}

// ParseLog returns the thin checkpoint that [Checkpoint.Log] has written, given the same source and masks.
func ParseLog(log []byte, source *Heightmap, masks ...Mask) (*Checkpoint, error) {
	if len(log) > limits.LogBytes {
		return nil, fmt.Errorf("the edit log cannot be used: %w", errTooManyEdits)
	}
	c, err := parseLog(log, source, masks)
	if err == nil {
		return c, nil
	}
	var head struct{ Version int }
	if json.Unmarshal(log, &head) == nil && head.Version > logVersion {
		return nil, fmt.Errorf("the edit log is version %d, and this Gully reads up to version %d; update Gully", head.Version, logVersion)
	}
	return nil, fmt.Errorf("the edit log cannot be used: %w", err)
}

func decodeLog(log []byte) (f logFile, err error) {
	decoder := strictly(log)
	if err := decoder.Decode(&f); err != nil {
		return f, err
	}
	switch _, err := decoder.Token(); {
	case err != io.EOF:
		return f, errors.New("more text follows its end")
	case f.Version != logVersion:
		return f, errors.New("it has no version")
	case slices.ContainsFunc(f.MoreLaps, func(count int) bool { return count < 0 || count >= maxLaps }):
		return f, errLapsOutOfRange
	}
	return f, nil
}

func parseLog(log []byte, source *Heightmap, masks []Mask) (*Checkpoint, error) {
	f, err := decodeLog(log)
	if err != nil {
		return nil, err
	}
	recipe, err := ParseRecipe([]byte(f.Recipe))
	if err != nil {
		return nil, err
	}
	o, err := newOrigin(recipe, source, masks)
	if err != nil {
		return nil, err
	}
	var more laps
	copy(more[:], f.MoreLaps)
	o = o.with(recipe, more)

	edits := make([]*edit, len(f.Edits))
	for i, logged := range f.Edits {
		if edits[i], err = logged.on(o); err != nil {
			return nil, fmt.Errorf("edit %d: %w", i+1, err)
		}
	}
	playhead, err := f.Playhead.on(o.course)
	if err != nil {
		return nil, err
	}
	end, err := f.End.on(o.course)
	if err != nil {
		return nil, err
	}
	if o.course.clamp(end).before(o.course.clamp(playhead)) {
		end = playhead
	}
	t := newTake(o, edits, end)
	if t.bytes > allEditsBytes { // as values are written out in full
		return nil, errTooManyEdits
	}
	return &Checkpoint{moment: t.moment(playhead)}, nil
}

func (e loggedEdit) on(o *origin) (*edit, error) {
	at, err := e.At.on(o.course)
	switch {
	case err != nil:
		return nil, err
	case e.Stroke != nil:
		return strokeEdit(at, e.Stroke)
	}
	return valueEdit(at, o.recipe, e.Key, e.Value)
}
