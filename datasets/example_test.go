package datasets_test

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"kernellab/advice"
	"kernellab/datasets"
)

func ExampleRead() {
	file := "id;height;group\n1;1,72;A\n2;;B\n3;1,91;B\n"
	table, err := datasets.Read(strings.NewReader(file), datasets.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table.Features, table.Points().Values, table.Classes)
	fmt.Println(table.Summary)
	// Output:
	// [height] [1.72 NaN 1.91] [A B]
	// the label is "group" (it is named like a label), predicted from "height"; option label and option exclude change that
}

func ExampleReadOptions_With() {
	file := "height,soil,slope\n5.9,clay,north\n6.5,loam,north\n7.4,clay,south\n"
	var options datasets.ReadOptions
	_, err := datasets.Read(strings.NewReader(file), options)
	if question, ok := errors.AsType[*advice.Question](err); ok {
		fmt.Println(question.Text)
		options = options.With(question.Choices[1])
	}
	table, err := datasets.Read(strings.NewReader(file), options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table.Schema.Label.Name, table.Target)
	// Output:
	// which column is to be predicted?
	// height [5.9 6.5 7.4]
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
