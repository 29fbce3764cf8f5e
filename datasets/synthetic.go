package datasets

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
)

// synthetic is a small table that was made up to show one thing in a lesson. It is the same at every reading.
type synthetic struct {
	Builtin
	features string // the columns to use, where the reader would choose others
	seed     uint64
	write    func(*bytes.Buffer, *rand.Rand)
}

func synthetics() []synthetic {
	table := func(name, summary string) Builtin {
		return Builtin{Name: name, Summary: summary, Credit: "Made up for a lesson", Labelled: true, ForLesson: true}
	}
	samples, endings := table("samples", "five samples of one number, of which three differ from the first"), table("endings",
		"six words that end in -tion or -ting")
	animals := table("animals", "a matrix of similarities between six animals, which is no kernel")
	samples.Unscaled, endings.Text, animals.Matrix = true, true, true
	return []synthetic{
		{Builtin: samples, seed: 1, write: writeSamples},
		{Builtin: endings, write: verbatim(endingsTable)},
		{Builtin: animals, write: verbatim(animalsTable)},
		{Builtin: table("rare", "a screening in which one person in 20 is sick"), seed: 1, write: writeRare},
		{Builtin: table("leak", "a screening with a column that was filled in after the diagnosis"), seed: 1, write: writeLeak},
		{Builtin: table("visits", "five visits by each of 24 patients, whose measurements say nothing of their class"),
			features: "pulse,weight", seed: 1, write: writeVisits},
		{Builtin: table("coins", "40 random points, whose classes have nothing to do with them"), seed: 1, write: writeCoins},
	}
}

func (s synthetic) read(o ReadOptions) (*Table, error) {
	var text bytes.Buffer
	s.write(&text, stream(s.seed, forTraining))
	o.Features, o.WantsText, o.Precomputed = cmp.Or(o.Features, s.features), s.Text, s.Matrix
	o.Allow |= AllowTexts | AllowMatrix
	return Read(&text, o)
}

func verbatim(table string) func(*bytes.Buffer, *rand.Rand) {
	return func(w *bytes.Buffer, _ *rand.Rand) { w.WriteString(table) }
}

const endingsTable = `word,class
nation,-tion
ration,-tion
lotion,-tion
rating,-ting
eating,-ting
noting,-ting
`

// A dolphin is close to both a seal and a shark, which are far apart. No points have such distances.
const animalsTable = `name,cat,dog,wolf,seal,dolphin,shark,class
cat,1,0.55,0.4,0.2,0.1,0,land
dog,0.55,1,0.8,0.3,0.1,0,land
wolf,0.4,0.8,1,0.2,0.1,0.1,land
seal,0.2,0.3,0.2,1,0.9,0.1,water
dolphin,0.1,0.1,0.1,0.9,1,0.9,water
shark,0,0,0.1,0.1,0.9,1,water
`

// writeSamples draws base and same from one distribution. Split has their mean, variance and symmetry, but two peaks.
func writeSamples(w *bytes.Buffer, r *rand.Rand) {
	const each, peak = 80, 0.97
	fmt.Fprintln(w, "x,class")
	for i := range each {
		fmt.Fprintf(w, "%.3f,base\n", r.NormFloat64())
		fmt.Fprintf(w, "%.3f,same\n", r.NormFloat64())
		fmt.Fprintf(w, "%.3f,shifted\n", 1+r.NormFloat64())
		fmt.Fprintf(w, "%.3f,wide\n", 2*r.NormFloat64())
		fmt.Fprintf(w, "%.3f,split\n", peak*float64(1-2*(i%2))+math.Sqrt(1-peak*peak)*r.NormFloat64())
	}
}

// diagnosis makes every so many rows sick, and returns 1 for those.
func diagnosis(row, every int) (class string, sick float64) {
	if row%every == 0 {
		return "sick", 1
	}
	return "healthy", 0
}

func writeRare(w *bytes.Buffer, r *rand.Rand) {
	fmt.Fprintln(w, "pulse,fever,class")
	for i := range 300 {
		class, sick := diagnosis(i, 20)
		fmt.Fprintf(w, "%.1f,%.2f,%s\n", 70+8*(r.NormFloat64()+1.1*sick), 37+0.4*(r.NormFloat64()+1.1*sick), class)
	}
}

// writeLeak gives only the sick a dose of medicine.
func writeLeak(w *bytes.Buffer, r *rand.Rand) {
	fmt.Fprintln(w, "pulse,fever,dose,class")
	for i := range 100 {
		class, sick := diagnosis(i, 2)
		fmt.Fprintf(w, "%.1f,%.2f,%.0f,%s\n", 70+8*(r.NormFloat64()+0.9*sick), 37+0.4*(r.NormFloat64()+0.9*sick), sick*(20+30*r.Float64()),
			class)
	}
}

// writeVisits puts each patient at a random place, whatever their class, and their visits close around it.
func writeVisits(w *bytes.Buffer, r *rand.Rand) {
	fmt.Fprintln(w, "patient,pulse,weight,class")
	for patient := range 24 {
		class, _ := diagnosis(patient, 2)
		pulse, weight := 50+40*r.Float64(), 50+50*r.Float64()
		for range 5 {
			fmt.Fprintf(w, "P%d,%.1f,%.1f,%s\n", patient+1, pulse+0.7*r.NormFloat64(), weight+0.9*r.NormFloat64(), class)
		}
	}
}

func writeCoins(w *bytes.Buffer, r *rand.Rand) {
	fmt.Fprintln(w, "x1,x2,class")
	for i := range 40 {
		fmt.Fprintf(w, "%.2f,%.2f,%s\n", r.NormFloat64(), r.NormFloat64(), [...]string{"heads", "tails"}[i%2])
	}
}
