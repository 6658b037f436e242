package volume

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
)

// poll is the sorted values of some voxels picked at random. Unlike the histogram, outliers cannot squeeze it.
type poll []float64

const pollSize = 1 << 15

// Poll asks for the values that defaults are chosen by: those of some voxels, each followed by its neighbour's.
func Poll(dims [3]int, at func(x, y, z int) float64) []float64 {
	random, answers := rand.New(rand.NewPCG(1, 2)), make([]float64, 0, 2*pollSize)
	for range pollSize {
		x, y, z := random.IntN(dims[0]), random.IntN(dims[1]), random.IntN(dims[2])
		answers = append(answers, at(x, y, z), at((x+1)%dims[0], y, z))
	}
	return answers
}

// takePoll also returns the values found next to the background, and whether
// the volume looks like labels: whole numbers, mostly equal to their neighbours'.
func (v *Volume) takePoll(answers []float64) (values, rim poll, labels bool) {
	foreground, repeated, whole := 0, 0, true
	for pair := range slices.Chunk(answers, 2) {
		value := pair[0]
		if !(value >= v.Min && value <= v.Max) {
			continue
		}
		values = append(values, value)
		if value > v.Min {
			foreground++
			whole = whole && value == math.Trunc(value)
			switch pair[1] {
			case value:
				repeated++
			case v.Min:
				rim = append(rim, value)
			}
		}
	}
	slices.Sort(values)
	slices.Sort(rim)
	return values, rim, v.Min == 0 && whole && 10*repeated > 7*foreground
}

func (p poll) quantile(q float64) float64 { return p[int(q*float64(len(p)-1))] }

func (p poll) above(value float64) poll {
	return p[sort.Search(len(p), func(i int) bool { return p[i] > value }):]
}

func (p poll) share(lo, hi float64) float64 {
	return float64(len(p.above(lo))-len(p.above(hi))) / float64(len(p))
}

// otsu returns the level midway between the two classes that Otsu's method finds.
func (p poll) otsu(ceiling float64) float64 {
	var total, below, best float64
	for _, value := range p {
		total += min(value, ceiling) - p[0]
	}
	level := p[0]
	for i := 1; i < len(p); i++ {
		below += min(p[i-1], ceiling) - p[0]
		lows, highs := float64(i), float64(len(p)-i)
		lowMean, highMean := below/lows, (total-below)/highs
		if spread := math.Sqrt(lows*highs) * (highMean - lowMean); p[i] > p[i-1] && spread > best {
			best, level = spread, p[0]+(lowMean+highMean)/2
		}
	}
	return level
}

// Hounsfield units, in which CT scans are calibrated.
const (
	hounsfieldAir  = -1000
	hounsfieldSkin = -400
	hounsfieldBone = 300
)

func (v *Volume) chooseDefaults(answers []float64) {
	v.DefaultLevel, v.DefaultWindow = v.Min/2+v.Max/2, [2]float64{v.Min, v.Max}
	if v.Min == v.Max {
		margin := max(math.Abs(v.Min), 1) / 2
		v.DefaultWindow = [2]float64{v.Min - margin, v.Max + margin}
		return
	}
	if !slices.ContainsFunc(v.Histogram[1:histogramBins-1], func(count uint64) bool { return count > 0 }) && v.Histogram[histogramBins-1] > 8 {
		v.Labels = v.Min == 0 && v.Max == math.Trunc(v.Max)
		return // a mask
	}
	values, rim, labels := v.takePoll(answers)
	if len(values) == 0 || values[0] == values[len(values)-1] {
		return
	}
	foreground := values.above(values[0])
	lo, hi := values.quantile(0.002), foreground.quantile(0.998)
	switch {
	case values.share(hounsfieldAir-100, hounsfieldAir+100) > 0.03 && values.share(-150, 150) > 0.03 && values.quantile(0.999) > 100:
		v.DefaultLevel, v.DefaultWindow, v.hounsfield = hounsfieldSkin, [2]float64{-160, 240}, true
		if values.share(hounsfieldBone, v.Max) > 0.002 {
			v.DefaultLevel = hounsfieldBone
		}
		return
	case labels:
		v.DefaultLevel, v.Labels = 0.5, true
		return
	case lo < 0 && hi > 0 && math.Abs(values.quantile(0.5)) < min(-lo, hi)/4:
		// A signed map is noise around zero, with what matters in its tail.
		v.DefaultLevel = values.above(0).otsu(hi)
	default:
		v.DefaultLevel = values.above(math.Nextafter(lo, math.Inf(-1))).otsu(hi)
		// A masked scan jumps from background to tissue, and a level within the jump would show the mask's staircase.
		if len(rim) > 0 && rim.quantile(0.5) > v.DefaultLevel && foreground.quantile(0.17) < foreground.quantile(0.5) {
			v.DefaultLevel, lo = max(v.DefaultLevel, foreground.quantile(0.17)), (lo+foreground.quantile(0.02))/2
		}
	}
	if lo < hi {
		v.DefaultWindow = [2]float64{lo, hi}
	}
	v.DefaultLevel = roundWithin(v.DefaultLevel, v.DefaultWindow[1]-v.DefaultWindow[0])
}

// roundWithin keeps the digits of x that matter on a scale of this width.
func roundWithin(x, width float64) float64 {
	digits := 2 - int(math.Floor(math.Log10(width)))
	if digits < 0 {
		return math.Round(x/math.Pow10(-digits)) * math.Pow10(-digits)
	}
	return math.Round(x*math.Pow10(min(digits, 300))) / math.Pow10(min(digits, 300))
}
