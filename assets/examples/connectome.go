package examples

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
)

func init() {
	register(Example{
		Name:  "connectome",
		Title: "Cortical connectome",
		About: "Filter 100,000 connections, and find who talks to whom.",
		Kind:  data.KindTable,
		Parts: []Part{{Name: "cells", Generate: generateCells}, {Name: "edges", Generate: generateEdges}},
	})
}

const connectomeQuery = `SELECT pre.subclass AS from_class, post.subclass AS to_class, sum(edges.str) AS strength, count(*) AS count
FROM edges
JOIN cells AS pre ON edges.start = pre.id
JOIN cells AS post ON edges."end" = post.id
WHERE edges.str BETWEEN 0.1 AND 12
  AND pre.position[1] BETWEEN -450 AND 450
GROUP BY 1, 2`

// cellClass is a kind of cell in a folded sheet of cortex, whose depth runs from 0 at the surface to 1.
type cellClass struct {
	name             string
	share            float64
	depth, thickness float64
	reach            float64            // of its axons along the sheet, in µm
	targets          map[string]float64 // against 1 for any other class
}

var cellClasses = []cellClass{
	{"L2/3 IT", 18, 0.20, 0.07, 160, map[string]float64{"L2/3 IT": 9, "L5 IT": 16, "L5 ET": 22, "Pvalb": 14, "Sst": 12, "Vip": 12}},
	{"L4 IT", 14, 0.40, 0.04, 70, map[string]float64{"L2/3 IT": 22, "L4 IT": 9, "L5 IT": 7, "Pvalb": 16}},
	{"L5 IT", 10, 0.55, 0.05, 260, map[string]float64{"L2/3 IT": 7, "L5 IT": 10, "L5 ET": 24, "L6 IT": 10, "Sst": 8}},
	{"L5 ET", 6, 0.64, 0.04, 200, map[string]float64{"L5 ET": 22, "Pvalb": 12, "Sst": 20}},
	{"L5 NP", 4, 0.68, 0.04, 90, map[string]float64{"L5 NP": 14, "L6 CT": 6}},
	{"L6 IT", 8, 0.80, 0.06, 220, map[string]float64{"L6 IT": 12, "L6 CT": 14, "L5 IT": 6}},
	{"L6 CT", 12, 0.88, 0.05, 80, map[string]float64{"L4 IT": 8, "L6 CT": 4, "Pvalb": 26}},
	{"L6b", 3, 0.98, 0.02, 300, map[string]float64{"L6b": 20, "L6 CT": 8, "Lamp5": 14}},
	{"Lamp5", 4, 0.04, 0.03, 140, map[string]float64{"Lamp5": 16, "L2/3 IT": 8, "Vip": 10}},
	{"Pvalb", 9, 0.50, 0.22, 60, map[string]float64{"Pvalb": 24, "L2/3 IT": 10, "L4 IT": 12, "L5 ET": 16, "L6 CT": 6}},
	{"Sst", 7, 0.60, 0.20, 110, map[string]float64{"Pvalb": 14, "Vip": 22, "Lamp5": 16, "L2/3 IT": 9, "L5 ET": 14, "Sst": 0.1}},
	{"Vip", 5, 0.22, 0.10, 45, map[string]float64{"Sst": 70, "Pvalb": 6}},
}

const (
	cellCount, edgeCount = 8000, 100_000
	sheetWidth           = 1000.0 // µm
)

// cell is a class and a place on the unfolded sheet. Within a class, cells are in order of x.
type cell struct {
	class       int
	x, y, depth float64
}

// placeCells returns the same cells each time, and where each class starts among them.
func placeCells() (cells []cell, starts []int) {
	random := rand.New(rand.NewPCG(7, 1))
	for class, c := range cellClasses {
		starts = append(starts, len(cells))
		for i, count := 0.0, c.share*cellCount/100; i < count; i++ {
			depth := mgl64.Clamp(c.depth+c.thickness*random.NormFloat64(), 0, 1.02)
			cells = append(cells, cell{class, sheetWidth * ((i+random.Float64())/count - 0.5), 0.6 * sheetWidth * (random.Float64() - 0.5), depth})
		}
	}
	return cells, append(starts, len(cells))
}

func generateCells(context.Context) (data.Dataset, error) {
	cells, _ := placeCells()
	random := rand.New(rand.NewPCG(7, 2))
	ids, classes := make([]uint32, len(cells)), make([]string, len(cells))
	genes, positions := make([]float32, len(cells)), make([][3]float32, len(cells))
	for i, c := range cells {
		ids[i], classes[i] = uint32(i), cellClasses[c.class].name
		// The gene rises along the sheet, and with depth.
		genes[i] = rounded(math.Exp(1.6*c.x/sheetWidth+c.depth+0.3*random.NormFloat64()), 100)
		fold := 90 * math.Cos(1.6*math.Pi*c.x/sheetWidth)
		positions[i] = [3]float32{rounded(c.x, 10), rounded(c.y, 10), rounded(fold+420*(0.5-c.depth), 10)}
	}
	table := data.NewTable(data.ColumnOf("id", ids), data.TextColumn("subclass", classes), data.ColumnOf("gene_x", genes), data.ColumnOf("position", positions))
	table.Format = "example"
	return table, nil
}

func rounded(value, steps float64) float32 { return float32(math.Round(value*steps) / steps) }

func generateEdges(context.Context) (data.Dataset, error) {
	cells, starts := placeCells()
	random := rand.New(rand.NewPCG(7, 3))
	from, to, strengths := make([]uint32, edgeCount), make([]uint32, edgeCount), make([]float32, edgeCount)
	for i := range from {
		pre := random.IntN(len(cells))
		class, liking := pickTarget(random, cells[pre])
		// Of a few cells near where the axon ends, it takes the closest in y.
		end := cells[pre].x + cellClasses[cells[pre].class].reach*random.NormFloat64()
		count, post := starts[class+1]-starts[class], -1
		for range 5 {
			along := math.Abs(end/sheetWidth+0.5) + 0.03*random.Float64()
			candidate := starts[class] + int(math.Abs(1-math.Abs(1-along))*float64(count-1))%count
			if post < 0 || math.Abs(cells[candidate].y-cells[pre].y) < math.Abs(cells[post].y-cells[pre].y) {
				post = candidate
			}
		}
		from[i], to[i] = uint32(pre), uint32(post)
		strengths[i] = rounded(min(0.5*math.Pow(liking, 0.3)*math.Exp(0.65*random.NormFloat64()), 12), 1000)
	}
	table := data.NewTable(data.ColumnOf("start", from), data.ColumnOf("end", to), data.ColumnOf("str", strengths))
	table.Format, table.Query = "example", connectomeQuery
	return table, nil
}

// pickTarget draws a class for a cell to connect to. At the right end of the sheet there is a secret:
// there, the Vip cells shun the Sst cells and turn to L5 ET.
func pickTarget(random *rand.Rand, pre cell) (class int, liking float64) {
	const strongest = 70
	own := cellClasses[pre.class]
	for {
		class = random.IntN(len(cellClasses))
		name := cellClasses[class].name
		if own.name == "Vip" && pre.x > 0.2*sheetWidth {
			name = map[string]string{"L5 ET": "Sst", "Pvalb": "Pvalb"}[name]
		}
		if liking = own.targets[name]; liking == 0 {
			liking = 1
		}
		if random.Float64()*strongest < liking {
			return class, liking
		}
	}
}
