package datasets_test

import (
	"fmt"
	"log"
	"strings"

	"kernellab/datasets"
)

func ExampleRead() {
	file := "id;height;group\n1;1,72;A\n2;;B\n3;1,91;B\n"
	table, err := datasets.Read(strings.NewReader(file), datasets.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table.Features, table.Points().Values, table.Classes)
	fmt.Println(strings.Join(append(table.Notes, table.Warnings...), "\n"))
	// Output:
	// [height] [1.72 1.91] [A B]
	// the label is "group": named like a label
	// the decimal mark is a comma
	// left out "id" (an ID or row number)
	// dropped 1 row with a missing value (in height): line 3; option missing=fill keeps rows that lack a feature
}

func ExampleSchema_Read() {
	iris, err := datasets.Embedded("iris", datasets.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	file := "Petal.Length,Petal.Width,Sepal.Length,Sepal.Width\n1.4,NA,5.1,3.5\n4.7,1.4,7,3.2\n"
	rows, err := iris.Schema.Read(strings.NewReader(file), datasets.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows.Index, rows.X.(datasets.Points).Row(0))
	// Output: [-1 0] [7 3.2 4.7 1.4]
}

func ExampleGenerate() {
	train, heldOut, err := datasets.Generate("rings", datasets.Recipe{N: 120, HeldOut: 300, Noise: 0.2, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(train.Classes, train.Counts(), heldOut.Counts())
	// Output: [inner outer] [60 60] [150 150]
}

func ExampleNewScaler() {
	scaler := datasets.NewScaler(datasets.Standard, datasets.Points{Dim: 1, Values: []float64{10, 30}})
	fmt.Println(scaler.Apply(datasets.Points{Dim: 1, Values: []float64{20, 40}}).Values)
	// Output: [0 2]
}
