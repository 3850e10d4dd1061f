package jvm

import (
	"cmp"
	"encoding/xml"
	"path"
	"regexp"
	"slices"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

const (
	myBatisSessions   fw.Words = "org.apache.ibatis.session org.mybatis.spring"
	myBatisStatements fw.Words = "select selectOne selectList selectMap selectCursor insert update delete"
)

// substitution starts a value that MyBatis pastes into a statement, where `#{` starts one that it binds.
const substitution = "${"

var substituted = regexp.MustCompile(`\$\{\s*(\w*)([\w.]*)`)

// maxSpliced is the most substitutions of one statement that are told apart.
const maxSpliced = 64

// splicedIn returns what is substituted in a text. A name may stand for the items of a collection.
func splicedIn(text string, collections map[string]string) (paths []string) {
	for _, m := range substituted.FindAllStringSubmatch(text, maxSpliced) {
		if collection, isItem := collections[m[1]]; isItem {
			paths = append(paths, collection)
		} else {
			paths = append(paths, cmp.Or(m[1]+m[2], "_"))
		}
	}
	return paths
}

// myBatis includes MyBatis-Plus.
var myBatis = &fw.Framework{
	Name:      "MyBatis",
	Languages: both,
	Flows:     myBatisFlows,
	Prelude: `
-- com.baomidou.mybatisplus.core.mapper.java --
import java.util.*;
interface BaseMapper<T> { T selectById(Object id); T selectOne(Object... a); List<T> selectList(Object... a); List<T> selectBatchIds(Object ids); List<T> selectByIds(Object ids); <P> P selectPage(P page, Object query); }
-- com.baomidou.mybatisplus.extension.service.java --
import java.util.*;
interface IService<T> { T getById(Object id); T getOne(Object... a); List<T> list(Object... a); List<T> listByIds(Object ids); <P> P page(P page, Object... query); }
-- com.baomidou.mybatisplus.extension.service.impl.java --
import com.baomidou.mybatisplus.extension.service.*;
class ServiceImpl<M, T> implements IService<T> { protected M baseMapper; M getBaseMapper(); }
`,
	Manifests: []fw.Manifest{{Is: mayBeMapper, Read: mappedStatements, Faults: mapperFaults}},
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: myBatisSessions, Names: myBatisStatements, Text: "0", Listed: true},
		{Class: fw.Queries, Modules: myBatisSessions, Names: myBatisStatements},
		{Class: fw.RunsSQL, Modules: "com.baomidou.mybatisplus", Names: "apply last having setSql", Text: "last", If: fw.Spliced},
		{Class: fw.Queries, Modules: "com.baomidou.mybatisplus", Via: "BaseMapper IService ServiceImpl",
			Names: "select* getById getOne list* page count exists insert* save* update* delete* remove* lambdaQuery lambdaUpdate"},
	},
	Repositories: []fw.Repository{{
		Modules: "org.apache.ibatis.annotations", Marks: "Mapper Select Insert Update Delete SelectProvider InsertProvider UpdateProvider DeleteProvider",
		Raw: func(args fw.Arguments) bool {
			return slices.ContainsFunc(args.Texts("0+ value"), func(text string) bool { return strings.Contains(text, substitution) })
		},
		Spliced: func(args fw.Arguments) []string { return splicedIn(strings.Join(args.Texts("0+ value"), " "), nil) },
	}},
}

// mayBeMapper reports whether a file is XML that is named, or lies, as mappers do.
func mayBeMapper(file string) bool {
	if path.Ext(file) != ".xml" {
		return false
	}
	file = strings.ToLower(file)
	return slices.ContainsFunc([]string{"mapper", "mapping", "batis", "sqlmap", "dao.", "dao/", "repository.", "repository/", "sql.", "sql/"},
		func(word string) bool { return strings.Contains(file, word) })
}

// mapper is what a file of MyBatis holds.
//
//	<mapper namespace="shop.Orders"><select id="sorted">… <include refid="order"/></select></mapper>
type mapper struct {
	namespace string
	parts     []mapperPart
}

// mapperPart is a statement, or a fragment that others include.
type mapperPart struct {
	id          string
	isStatement bool
	spliced     []string
	includes    []string
}

func (p *mapperPart) splice(paths []string) {
	for _, each := range paths {
		if len(p.spliced) < maxSpliced && !slices.Contains(p.spliced, each) {
			p.spliced = append(p.spliced, each)
		}
	}
}

func readMapper(content []byte) (m mapper, err error) {
	depth, within, collections := 0, false, map[string]string{}
	err = manifest.XML(content, func(token xml.Token) {
		switch t := token.(type) {
		case xml.StartElement:
			switch depth++; {
			case depth == 1 && t.Name.Local == "mapper":
				m.namespace = attribute(t, "namespace")
			case depth == 2:
				if within = fw.Words("select insert update delete sql").Has(t.Name.Local); within {
					m.parts = append(m.parts, mapperPart{id: attribute(t, "id"), isStatement: t.Name.Local != "sql"})
				}
			case within && t.Name.Local == "foreach":
				collections[attribute(t, "item")] = attribute(t, "collection")
			case within && t.Name.Local == "include":
				last := &m.parts[len(m.parts)-1]
				last.includes = append(last.includes, strings.TrimPrefix(attribute(t, "refid"), m.namespace+"."))
			}
		case xml.EndElement:
			depth--
			within = within && depth > 1
		case xml.CharData:
			if within && strings.Contains(string(t), substitution) {
				m.parts[len(m.parts)-1].splice(splicedIn(string(t), collections))
			}
		}
	})
	return m, err
}

func attribute(element xml.StartElement, name string) string {
	if i := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
		return element.Attr[i].Value
	}
	return ""
}

// mappedStatements lists a mapper's statements. One is raw text if it, or a fragment of the same file that it includes, is spliced.
func mappedStatements(file fw.File) (listings []fw.Listing) {
	m, err := readMapper(file.Content)
	if err != nil || m.namespace == "" {
		return nil
	}
	includers, spliced := map[string][]int{}, []int(nil)
	for i, p := range m.parts {
		for _, id := range p.includes {
			includers[id] = append(includers[id], i)
		}
		if p.spliced != nil {
			spliced = append(spliced, i)
		}
	}
	for ; len(spliced) > 0; spliced = spliced[1:] {
		if p := m.parts[spliced[0]]; !p.isStatement {
			for _, i := range includers[p.id] {
				m.parts[i].splice(p.spliced)
				spliced = append(spliced, i)
			}
			delete(includers, p.id)
		}
	}
	for _, p := range m.parts {
		if p.isStatement {
			l := fw.Listing{Handler: fw.Handler{Kind: fw.InClass, Name: m.namespace, Member: p.id}, Statement: fw.Queries}
			if p.spliced != nil {
				l.Statement, l.Spliced = fw.RunsSQL, p.spliced
			}
			listings = append(listings, l)
		}
	}
	return listings
}

// mapperFaults reports only a file that starts as a mapper, since the names of others may fit too.
func mapperFaults(file fw.File) []ir.ManifestFault {
	var report manifest.Report
	if m, err := readMapper(file.Content); m.namespace != "" {
		report.Accept(file.Path, err)
	}
	return report.Faults()
}
