package examples

import "math"

// The parts of the head are signed distances in millimetres, negative inside, for x >= 0 in RAS.

func skinDistance(p point) float64 {
	d := p.ellipsoid(0, -6, 18, 74, 96, 74)
	if p.z > 45 {
		return d
	}
	d = smoothMin(d, p.ellipsoid(0, 32, -32, 61, 58, 74), 14) // face
	if p.z < -15 {
		d = smoothMin(d, p.capsule(point{0, -8, -50}, point{0, -22, -170}, 47), 14) // neck
		d = smoothMin(d, p.capsule(point{36, 14, -70}, point{6, 63, -96}, 14), 22)  // jaw
	}
	if d > 24 || d < -24 {
		return d
	}
	if p.y > 15 {
		d = faceDistance(p, d)
	}
	if p.x > 40 {
		d = smoothMin(d, earDistance(p), 4)
	}
	return d
}

func faceDistance(p point, d float64) float64 {
	d = smoothMin(d, p.ellipsoid(35, 57, -42, 19, 19, 19), 16)             // cheek
	d = smoothMin(d, p.capsule(point{14, 78, 3}, point{38, 66, 2}, 6), 14) // brow
	d = smoothMax(d, -p.ellipsoid(32, 91, -15, 18, 13, 8), 12)             // socket
	lids := p.ellipsoid(30, 68.5, -17, 17, 14, 12.5)
	crease := math.Abs(p.z + 20.5 - 0.016*(p.x-30)*(p.x-30))
	d = smoothMin(d, lids+1.1*cover(crease-1, 1.6), 5)
	if p.x > 45 {
		return d
	}
	nose := p.capsule(point{0, 85, -10}, point{0, 102, -42}, 5.5)
	nose = smoothMin(nose, p.ball(0, 101, -45, 8), 5)
	nose = smoothMin(nose, p.ellipsoid(10, 91, -48, 7.5, 9, 6.5), 5)
	d = smoothMin(d, nose, 7)
	d = smoothMax(d, -p.ellipsoid(7, 96, -55, 3, 4.5, 4), 3)  // nostril
	d = smoothMin(d, p.ellipsoid(0, 70, -68, 26, 17, 20), 12) // mouth
	bent := point{p.x, p.y + 0.02*p.x*p.x, p.z - 0.003*p.x*p.x}
	lips := min(bent.ellipsoid(0, 87, -68, 22, 6, 3.8), bent.ellipsoid(0, 85.5, -75.5, 19, 6.5, 4.4))
	d = smoothMin(d, lips, 3)
	return smoothMin(d, p.ellipsoid(0, 70, -97, 17, 12, 12), 10) // chin
}

func earDistance(p point) float64 {
	flared := point{p.x + 2 + 0.3*(p.y+4) - 0.14*(p.z+24), p.y + 0.2*(p.z+24), p.z}
	ear := smoothMin(flared.ellipsoid(72, -6, -18, 5, 16, 22), flared.ellipsoid(71, -3, -41, 4, 8, 10), 5)
	ear = smoothMin(ear, p.ellipsoid(60, -1, -24, 12, 11, 17), 5)
	ear = smoothMax(ear, -flared.ellipsoid(77, -6, -17, 4.5, 11, 16), 2.5)
	return smoothMax(ear, -flared.ellipsoid(75, 0, -26, 6, 5, 6), 2.5)
}

// vaultDistance is the outside of the braincase.
func vaultDistance(p point) float64 {
	dome := p.ellipsoid(0, -6, 18, 68.5, 90.5, 68.5)
	if p.z > 20 {
		return dome
	}
	floor := -50 + 47*cover(28-p.y, 34) // it rises over the eyes
	return smoothMax(smoothMin(dome, p.ellipsoid(0, -32, -24, 52, 48, 32), min(10, 20-p.z)), floor-p.z, 8)
}

func boneDistance(p point, vault float64) float64 {
	d := vault
	if p.y > 0 && p.z < 20 {
		d = facialBoneDistance(p, d)
	}
	if p.z < -45 && p.y < 15 {
		const pitch = 17
		level := point{p.x, p.y + 16 - 0.1*(p.z+50), math.Remainder(p.z+62, pitch)}
		vertebra := smoothMax(level.ellipsoid(0, 14, 0, 13, 10, 30), math.Abs(level.z)-5.5, 2)
		vertebra = smoothMin(vertebra, level.ellipsoid(0, -3, 0, 17, 15, 4.5), 3)
		vertebra = smoothMin(vertebra, level.capsule(point{0, -14, 0}, point{0, -28, -3}, 3.5), 3)
		d = min(d, smoothMin(vertebra, level.capsule(point{10, 5, 0}, point{25, 6, 0}, 3.5), 3))
	}
	return d
}

func facialBoneDistance(p point, d float64) float64 {
	d = smoothMin(d, p.ellipsoid(0, 52, -22, 47, 31, 33), 8)
	d = smoothMin(d, p.ellipsoid(0, 58, -54, 26, 26, 15), 8)                  // upper jaw
	d = smoothMin(d, p.capsule(point{44, 60, -34}, point{55, 14, -28}, 4), 7) // cheekbone
	d = smoothMin(d, p.capsule(point{0, 81, -10}, point{0, 90, -26}, 4), 5)   // nasal bone
	d = smoothMax(d, -p.ellipsoid(29, 73, -16, 17.5, 27, 15.5), 4)            // orbit
	d = smoothMax(d, -p.ellipsoid(4, 80, -39, 7-0.2*(p.z+39), 30, 12), 3)     // nasal cavity
	jaw := p.capsule(point{37, 20, -74}, point{19, 60, -93}, 7)
	jaw = smoothMin(jaw, p.capsule(point{19, 60, -93}, point{0, 72, -96}, 8), 3)
	jaw = smoothMin(jaw, p.capsule(point{37, 20, -74}, point{47, 14, -36}, 5), 6)
	jaw = smoothMin(jaw, p.capsule(point{36, 28, -74}, point{44, 34, -46}, 4), 9)
	d = min(d, jaw)
	if p.z < -58 && p.z > -95 && p.y > 44 {
		arch := math.Abs(math.Hypot(p.x/24, (p.y-48)/32)-1) * 26
		gaps := 0.9 * math.Cos(30*math.Atan2(p.x, p.y-48))
		teeth := smoothMax(arch-3.2+gaps, math.Abs(math.Abs(p.z+73)-8)-7, 2)
		d = smoothMin(d, teeth, 2)
	}
	return d
}

// airDistance is the sinuses, the nose's passages and the throat.
func airDistance(p point) float64 {
	if p.y < 0 || p.z > -5 || p.x > 45 {
		return far
	}
	passage := p.ellipsoid(5.5, 56, -36, 3.5, 30, 12)
	throat := smoothMin(p.capsule(point{2, 30, -40}, point{0, 18, -66}, 6), p.capsule(point{0, 18, -66}, point{0, 9, -160}, 6), 4)
	return min(smoothMin(passage, throat, 5), p.ellipsoid(20, 51, -41, 9, 11, 7), p.ellipsoid(6, 38, -18, 6, 9, 6))
}

// spinalDistance is the brain stem and the spinal cord.
func spinalDistance(p point) float64 {
	if p.x > 24 || p.z > 12 {
		return far
	}
	cord := p.capsule(point{0, -14, -8}, point{0, -29, -160}, 6)
	return smoothMin(cord, p.ellipsoid(0, -10, -24, 13, 12, 16), 6)
}

func brainDistances(p point, vault float64) (cerebrum, cerebellum, ventricles float64) {
	cerebellum = smoothMax(p.ellipsoid(17, -48, -28, 32, 27, 19), vault+9, 4)
	cerebrum = smoothMax(vault+10.6, 2-cerebellum, 5)
	cerebrum = smoothMax(cerebrum, -35+17*cover(p.x-18, 10)-p.z, 8)
	callosum := math.Abs(p.ellipsoid(0, -4, 10, 60, 36, 22)) - 3.5
	cerebrum = smoothMax(cerebrum, min(1.6-p.x, max(callosum, 8-p.z)), 4)
	if p.x > 30 {
		lateral := math.Abs(p.z-2+0.32*(p.y-10)) + max(-28-p.y, 0)*0.4 + max(42-p.x, 0)*0.4
		return smoothMax(cerebrum, 1.5-lateral, 5), cerebellum, far
	}
	arched := point{p.x - 0.005*(p.y-8)*(p.y-8), p.y, p.z + 0.011*(p.y+4)*(p.y+4)}
	ventricles = min(arched.ellipsoid(8, -8, 21, 6, 38, 6), p.ellipsoid(0, -6, 2, 2, 13, 9))
	return cerebrum, cerebellum, ventricles
}
