package query

// spreadKind says how many degrees of freedom the mean takes, and whether the variance's root is wanted.
type spreadKind struct {
	lost int64
	root bool
}

var spreads = map[string]*spreadKind{"variance": {1, false}, "var_pop": {0, false}, "stddev": {1, true}, "stddev_pop": {0, true}}

// squares adds up the squared distances from each group's mean, in passes after those that find the mean.
// The sum of the distances themselves makes up for the mean's rounding.
func (g *grouping) squares(of, count *term) *term {
	known := factsOf(typeFloat64)
	mean := apply(known, "%s / double(%s)", g.floatSum(of), count)
	distance := apply(known, "%s - %s", of, mean)
	g.firstPhase = 1 + flag(!of.floats.fitsASum())
	sum, squares := g.floatSum(distance), g.floatSum(apply(known, "%s * %[1]s", distance))
	g.firstPhase = 0
	corrected := apply(known, "%s - %s * (%[2]s / double(%s))", squares, sum, count)
	// Equal values leave only rounding where a GPU's division is not exact. One unequal among 2³¹ leaves far more.
	return apply(known, "%[1]s < %[2]s * %[3]s ? 0.0lf : %[1]s", corrected, squares, double(0x1p-46))
}

func (kind spreadKind) of(squares, count *term) *term {
	known := factsOf(typeFloat64)
	spread := apply(known, "%s / (double(%s) - %s)", squares, count, double(float64(kind.lost)))
	if kind.root {
		spread = withFloats(apply(known, "squareRoot(%s)", spread))
	}
	return spread.nullUnless(count.inside(intervalOf(kind.lost+1, MaxRows)))
}
