package examples

import (
	"context"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"vitrine/engine/data"
)

func init() {
	register(Example{
		Name:  "canvas",
		Title: "Shared canvas",
		About: "Watch three days of pixel art being drawn, fought over and repaired.",
		Kind:  data.KindEvents,
		Parts: []Part{{Generate: generateCanvas}},
	})
}

const (
	canvasWidth, canvasHeight = 480, 300
	canvasHours               = 72
	whiteOutHour              = 69
	strokesPerMinute          = 380
)

// crew is a group of players with a picture to keep on the canvas.
type crew struct {
	art         *art
	from, until float64 // in hours
	strength    float64
	buildHours  float64 // how long its picture takes to spread from its middle
	awake       float64 // the hour of the day at which most of it is online
}

func (c *crew) weight(hour float64) float64 {
	if hour < c.from || hour >= c.until {
		return 0
	}
	return c.strength * float64(len(c.art.spots)) * (1 + 0.8*math.Cos((hour-c.awake)*2*math.Pi/24))
}

// pick returns a pixel that the crew wants changed, if it finds one.
func (c *crew) pick(rng *rand.Rand, hour float64, board []uint8) (spot, bool) {
	grown := int(float64(len(c.art.spots)-1)*min((hour-c.from)/c.buildHours, 1)) + 1
	for try := range 10 {
		place := rng.IntN(grown)
		if try%2 == 0 { // the growing edge draws the eye
			place = grown - 1 - rng.IntN(grown/6+1)
		}
		if s := c.art.spots[max(place, 0)]; board[s.at.Y*canvasWidth+s.at.X] != s.ink {
			return s, true
		}
	}
	return spot{}, false
}

func generateCanvas(ctx context.Context) (data.Dataset, error) {
	rng := rand.New(rand.NewPCG(4, 1))
	events := &data.Events{Format: "example", Bounds: image.Rect(0, 0, canvasWidth, canvasHeight), Palette: data.Palette32}
	board := slices.Repeat([]uint8{inkWhite}, canvasWidth*canvasHeight)
	crews := canvasCrews(rng)
	start := time.Date(2024, time.April, 1, 12, 0, 0, 0, time.UTC).UnixMilli()
	bounds := make([]float64, len(crews))
	for minute := range canvasHours * 60 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		hour, sum := float64(minute)/60, 0.0
		for i := range crews {
			sum += crews[i].weight(hour)
			bounds[i] = sum
		}
		players := int(strokesPerMinute * crowd(hour))
		for player := range players {
			chosen, _ := slices.BinarySearch(bounds, (1-rng.Float64())*sum)
			s, found := crews[chosen].pick(rng, hour, board)
			if !found && hour < whiteOutHour && rng.IntN(14) == 0 { // the idle doodle
				s, found = spot{image.Pt(rng.IntN(canvasWidth), rng.IntN(canvasHeight)), uint8(rng.IntN(32))}, true
			}
			if found {
				board[s.at.Y*canvasWidth+s.at.X] = s.ink
				events.Append(start+int64(minute)*60_000+int64((float64(player)+rng.Float64())*60_000)/int64(players), s.at, int(s.ink))
			}
		}
	}
	return events, nil
}

// crowd is how many play at an hour, against the usual number.
func crowd(hour float64) float64 {
	if hour >= whiteOutHour {
		return 2.6
	}
	return min(0.25+hour/8, 1) * (1 + 0.3*math.Sin(hour*2*math.Pi/24))
}

// canvasCrews tells the story: artworks go up, two colours fight over a corner, a void eats the middle and is
// driven back, and in the end all fades to white.
func canvasCrews(rng *rand.Rand) []crew {
	var crews []crew
	add := func(a *art, from, until, strength, buildHours float64) {
		a.orderFromMiddle(rng)
		crews = append(crews, crew{art: a, from: from, until: until, strength: strength, buildHours: buildHours, awake: 24 * rng.Float64()})
	}
	const end = whiteOutHour
	add(rainbow(image.Rect(0, 0, 480, 24)), 0, end, 1, 9)
	add(banner(image.Rect(150, 24, 330, 64), "VITRINE", inkNavy, inkYellow), 0, end, 1.5, 4)
	add(sunset(image.Rect(150, 64, 330, 184)), 2, end, 1, 12)
	add(mandala(image.Rect(0, 24, 150, 174)), 5, end, 1, 16)
	add(planet(image.Rect(330, 24, 480, 144)), 9, end, 1, 14)
	add(invaders(image.Rect(0, 174, 150, 300), rng), 13, end, 1, 14)
	add(hearts(image.Rect(150, 184, 330, 220)), 7, end, 1, 8)
	add(aquarium(image.Rect(150, 220, 330, 300)), 18, end, 1, 12)
	add(smiley(image.Rect(330, 144, 400, 214)), 1, end, 1.2, 5)
	add(maze(image.Rect(400, 144, 480, 214), rng), 22, end, 1, 8)
	for i, side := range []*art{banner(image.Rect(330, 214, 480, 300), "BLUE", inkBlue, inkWhite), banner(image.Rect(330, 214, 480, 300), "RED", inkRed, inkCream)} {
		add(side, 3+8*float64(i), 56+13*float64(i), 2.5, 7)
		crews[len(crews)-1].awake = 12 * float64(i)
	}
	add(void(image.Rect(90, 40, 330, 250)), 34, 43, 4, 8)
	add(void(image.Rect(350, 20, 470, 130)), 52, 56, 7, 3)
	add(plain(image.Rect(0, 0, canvasWidth, canvasHeight), inkWhite), end, canvasHours, 1, 2.6)
	return crews
}
