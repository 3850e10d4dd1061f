package tools

// The resource that gives hand-written flowcharts one look.
const (
	StyleURI         = "mermaid://styles/blue-flowchart"
	StyleDescription = "The opening lines of a Mermaid flowchart in blues, with the classes ui, agent, tool, external, artifact and note."
	Style            = `flowchart LR
  classDef ui fill:#dbeafe,stroke:#2563eb,color:#172554
  classDef agent fill:#1d4ed8,stroke:#1e3a8a,color:#ffffff
  classDef tool fill:#bae6fd,stroke:#0369a1,color:#082f49
  classDef external fill:#ffffff,stroke:#3b82f6,color:#1e3a8a,stroke-dasharray:5 3
  classDef artifact fill:#e0e7ff,stroke:#4338ca,color:#1e1b4b
  classDef note fill:#f0f9ff,stroke:#bfdbfe,color:#334155
  linkStyle default stroke:#1e40af
`
)

// The prompt that takes an agent from a project to a picture of it.
const (
	PromptName        = "generate_mermaid_canonical"
	PromptDescription = "Draw a project, or a pasted description, as one Mermaid picture."
	Prompt            = `Draw one Mermaid diagram of what the user points you to, and render it.

1. Decide on the input.
   - A GitHub URL: pass source="github" and repo_url, and ref if one is named, to the file tools.
   - The local project: pass source="local".
   - Pasted code or a description: use that alone, and skip steps 2 and 3.
   If it is not clear which is meant, ask.

2. Prefer the graph where a repository is open (current_repository tells you; open_repository opens a local one). Its links are resolved from the source, so they need no guessing. If the user wants calls, classes, imports or paths from entrypoints, call diagram with format="png", show the result, and stop. For an overview, take the parts and their links from graph_summary and from diagram with type="module-deps".

3. Call list_files, then read_file on the 5 to 12 files that explain the most: the README, the manifest, the entry points and the central modules.

4. Read the resource ` + StyleURI + `. Embed it unchanged as the first lines of your diagram, and write the nodes and links below it. Give each node one of its classes: ui (what people use), agent (what decides), tool (what does the work), external (other systems), artifact (data and files) or note.

5. Invent nothing: every node and link must rest on something that you read. Draw about 30 nodes at most, and group the rest. Use plain ids such as n1, put every label in double quotes, write one statement a line, and use no numbered linkStyle.

6. Call render_mermaid with the text, which has no Markdown fence, and a short title. Show the picture, and say where it was saved.

7. If that fails, show the user the Mermaid source, the exact error, and one small fix.`
)
