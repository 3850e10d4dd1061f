package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// axiosValues are what has the methods of axios: the module, and its instances.
const axiosValues fw.Words = ". create AxiosInstance Axios"

var axios = &fw.Framework{
	Name:      "axios",
	Languages: scripts,
	Flows:     axiosFlows,
	Sinks:     []fw.Sink{{Class: fw.Connects, Modules: "axios", Via: ". create AxiosInstance", Names: fw.LowerVerbs + " request axios"}},
	Clients: []fw.Client{{Modules: "axios", Types: "AxiosInstance Axios", Based: true, Calls: []fw.ClientCall{
		{Names: "create", Via: fw.Direct, Errand: fw.Creates, URL: "0.baseURL"},
		{Names: fw.LowerVerbs + " postForm putForm patchForm", Via: axiosValues, URL: "0", Method: fw.Named},
		{Names: "axios default request create() AxiosInstance", Via: axiosValues, URL: "0.url 0", Methods: "0.method 1.method", Options: "1", Method: "GET"},
	}}},
}
