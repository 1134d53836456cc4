import bookings
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

tools = [bookings.book, bookings.cancel]
model = ChatOpenAI(model="fake-model").bind_tools(tools)

graph = StateGraph(MessagesState)
graph.add_node(
    "model", lambda state: {"messages": model.invoke([("system", bookings.INSTRUCTIONS), *state["messages"]])}
)
graph.add_node("tools", ToolNode(tools))
graph.add_edge(START, "model")
graph.add_conditional_edges("model", tools_condition)
graph.add_edge("tools", "model")
agent = graph.compile()

first = agent.invoke({"messages": [("user", bookings.QUESTIONS[0])]})["messages"]
# The mode `messages` makes the model stream.
*_, (_, second) = agent.stream(
    {"messages": [*first, ("user", bookings.QUESTIONS[1])]}, stream_mode=["messages", "values"]
)
bookings.report([first[-1].text, second["messages"][-1].text])
