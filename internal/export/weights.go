package export

import (
	"io"
	"math"
	"slices"

	"github.com/gully/gully/internal/format/png"
	"github.com/gully/gully/internal/limits"
)

// The weights of a pixel are rounded together, and the files are written one by one, so the weights wait in memory.
// Any beyond both of these limits are worked out again in a later pass.
const leastHeldWeights = 2 * splatChannels

var heldWeightBytes = 256 << 20 // tests lower it

// heldWeights is how many of some weights are in memory at once: all of them, or whole splat maps.
func heldWeights(count, samples int) int {
	return min(count, max(leastHeldWeights, heldWeightBytes/samples/splatChannels*splatChannels))
}

// weightPlanes has some weights in a row, for all tiles, each as a picture of its own.
type weightPlanes struct {
	groupOf      []int // as in a weightLayout
	across, down axis
	first, count int
	pixels       []byte
}

func (w *weightPlanes) row(weight, y int) []byte {
	return w.pixels[((weight-w.first)*w.down.samples+y)*w.across.samples:][:w.across.samples]
}

func (e *exporter) writeWeights(name string) error {
	l := e.plan.weightsOf(name)
	files := e.plan.mapTiles(name)
	if l.channels == 1 {
		e.report(slices.Concat(files...), l.meaningOfAll())
	}
	for i, picture := range l.pictures {
		if l.channels > 1 {
			e.report(files[i], l.meaningOf(picture))
		}
		planes, err := e.planesWith(name, l, picture)
		if err != nil {
			return err
		}
		for _, t := range files[i] {
			err := e.add(t.path, func(w io.Writer) error { return planes.encode(w, t, picture, l.channels) })
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// planesWith returns those that have a picture's weights. They are valid until the next call.
func (e *exporter) planesWith(name string, l weightLayout, picture weightPicture) (*weightPlanes, error) {
	across, down := e.plan.axesOf(name)
	w := &e.weights
	if w.across == across && w.down == down && slices.Equal(w.groupOf, l.groupOf) &&
		picture.first >= w.first && picture.end <= w.first+w.count {
		return w, nil
	}
	texture, err := e.surfaceTexture()
	if err != nil {
		return nil, err
	}
	samples := across.samples * down.samples
	count := heldWeights(len(l.names)-picture.first, samples)
	e.latest = nil
	*w = weightPlanes{l.groupOf, across, down, picture.first, count, e.scratch(count * samples)}
	shares := rowSource{channels: len(e.plan.Materials), rows: texture.Weights}.grouped(l.groupOf, len(l.names))
	return w, shares.sampled(across, down).each(e.ctx, across.samples, down.samples, w.fill)
}

// fill takes the shares of all weights in a row, and keeps its own.
func (w *weightPlanes) fill(y int, shares []float32) {
	var all [limits.Materials]byte
	var rows [limits.Materials][]byte
	for i := range w.count {
		rows[i] = w.row(w.first+i, y)
	}
	n := len(shares) / w.across.samples
	for x := range w.across.samples {
		apportion(all[:n], shares[x*n:][:n])
		for i, weight := range all[w.first:][:w.count] {
			rows[i][x] = weight
		}
	}
}

// apportion rounds the running sum and not each share, so the weights add up to 255, each is off by 1 at most, and a
// share of 0 gets nothing.
func apportion(weights []byte, shares []float32) {
	var total, sum float32
	for _, share := range shares {
		total += positive(share)
	}
	if total == 0 { // as the first material covers all the ground
		clear(weights)
		weights[0] = math.MaxUint8
		return
	}
	perShare := math.MaxUint8 / float64(total)
	var given byte
	for i, share := range shares {
		sum += positive(share)
		due := byte(float64(float64(sum)*perShare) + 0.5)
		weights[i] = due - given
		given = due
	}
}

// positive is 0 for a share that is not. It compares bits, as a branch on patchy materials is hard to predict.
func positive(share float32) float32 {
	return math.Float32frombits(uint32(max(int32(math.Float32bits(share)), 0)))
}

// encode writes a tile of a picture as a PNG with that many channels.
func (w *weightPlanes) encode(out io.Writer, t tile, picture weightPicture, channels int) error {
	header := png.Header{Width: t.width, Height: t.height, Channels: channels, Bytes: 1}
	return header.Encode(out, func(y int, row []byte) {
		if channels == 1 {
			copy(row, w.row(picture.first, t.y+y)[t.x:])
			return
		}
		clear(row)
		for c := range picture.end - picture.first {
			for x, weight := range w.row(picture.first+c, t.y+y)[t.x:][:t.width] {
				row[x*channels+c] = weight
			}
		}
	})
}
