<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name></name>
    <message>
        <source>{address} sent no reply. Check the API address in Settings.</source>
        <translation>{address} 没有返回内容。请在“设置”中检查 API 地址。</translation>
    </message>
    <message>
        <source>The connection to {address} failed or was cut. Check your internet connection, then send your message again.</source>
        <translation>与 {address} 的连接失败或中断。请检查网络，然后重新发送消息。</translation>
    </message>
    <message>
        <source>The API key was not accepted. Make a new one with your provider, and enter it in Settings.</source>
        <translation>API 密钥未被接受。请在服务商处新建一个，并在“设置”中填入。</translation>
    </message>
    <message>
        <source>This API account is out of credit. Add some on your provider&apos;s billing page. A chat subscription, such as Claude Pro or Max, does not include API credit.</source>
        <translation>此 API 账户的额度已用完。请在服务商的账单页面充值。Claude Pro 或 Max 等聊天订阅不包含 API 额度。</translation>
    </message>
    <message>
        <source>This API key may not use {model} ({said}). Choose another model or key in Settings.</source>
        <translation>此 API 密钥无权使用 {model}（{said}）。请在“设置”中更换模型或密钥。</translation>
    </message>
    <message>
        <source>The model {model!r} was not found. Check its name, and the API address, in Settings.</source>
        <translation>找不到模型 {model!r}。请在“设置”中检查模型名称和 API 地址。</translation>
    </message>
    <message>
        <source>The API&apos;s rate limit was reached. Wait {wait:.0f} s, then send again.</source>
        <translation>已达到 API 的速率上限。请等待 {wait:.0f} 秒后重新发送。</translation>
    </message>
    <message>
        <source>This chat has grown too long for the model. Start a new chat: your scene stays as it is.</source>
        <translation>这段对话对模型来说太长了。请新建对话，场景会保持原样。</translation>
    </message>
    <message>
        <source>The model is overloaded or having trouble ({said}). Send your message again in a moment.</source>
        <translation>模型负载过高或出现故障（{said}）。请稍后重新发送消息。</translation>
    </message>
    <message>
        <source>The API refused the request: {said} If it happens again, start a new chat.</source>
        <translation>API 拒绝了请求：{said} 如果再次出现，请新建对话。</translation>
    </message>
    <message>
        <source>Blender could not install the add-on: {cause}</source>
        <translation>Blender 无法安装插件：{cause}</translation>
    </message>
    <message>
        <source>This Blender has another version of the add-on. Install it again, and restart it.</source>
        <translation>这个 Blender 中的插件版本不一致。请重新安装插件，并重启 Blender。</translation>
    </message>
    <message>
        <source>This Blender runs add-on {theirs}, and Meshwright is {ours}. Update the add-on, and restart Blender.</source>
        <translation>此 Blender 运行的插件版本是 {theirs}，而 Meshwright 是 {ours}。请更新插件，然后重启 Blender。</translation>
    </message>
    <message>
        <source>The built-in engine stopped and did not come back.</source>
        <translation>内置引擎已停止，且未能恢复。</translation>
    </message>
    <message>
        <source>There is no file {file}.</source>
        <translation>文件 {file} 不存在。</translation>
    </message>
    <message>
        <source>The engine needs Blender 4.5 or later, and none was found. Install it from blender.org, or install Meshwright with its `engine` extra.</source>
        <translation>引擎需要 Blender 4.5 或更高版本，但没有找到。请从 blender.org 安装，或在安装 Meshwright 时加上 `engine` 选项。</translation>
    </message>
    <message>
        <source>The engine could not start. {cause}</source>
        <translation>引擎无法启动。{cause}</translation>
    </message>
    <message>
        <source>The engine keeps stopping as soon as it starts.</source>
        <translation>引擎每次启动后都立即停止。</translation>
    </message>
    <message>
        <source>{path} is not a Blender that can be started.</source>
        <translation>{path} 不是可以启动的 Blender。</translation>
    </message>
    <message>
        <source>{path} is {name}. Meshwright needs 4.5 or later.</source>
        <translation>{path} 是 {name}。Meshwright 需要 4.5 或更高版本。</translation>
    </message>
    <message>
        <source>Blender was not found. Install 4.5 or later from blender.org, or say where it is in Settings.</source>
        <translation>没有找到 Blender。请从 blender.org 安装 4.5 或更高版本，或在“设置”中指定其位置。</translation>
    </message>
    <message>
        <source>Blender closed while it was starting. {cause}</source>
        <translation>Blender 在启动过程中关闭了。{cause}</translation>
    </message>
    <message>
        <source>Blender is busy with work that cannot be interrupted, and did not answer in time. This call was cancelled: whatever it changes is rolled back when Blender is free.</source>
        <translation>Blender 正忙于无法中断的工作，未能及时响应。本次调用已取消，它所做的更改会在 Blender 空闲后回滚。</translation>
    </message>
    <message>
        <source>The link to Blender broke during this call, so it may or may not have run. Look before repeating it.</source>
        <translation>调用过程中与 Blender 的连接中断，无法确定操作是否已执行。请先查看场景再重试。</translation>
    </message>
    <message>
        <source>Blender is not connected, so nothing was done.</source>
        <translation>Blender 未连接，因此没有执行任何操作。</translation>
    </message>
    <message>
        <source>The official add-on did not answer. Check that its server is running.</source>
        <translation>官方插件没有响应。请检查它的服务是否在运行。</translation>
    </message>
    <message>
        <source>The bridge could not be loaded. {cause}</source>
        <translation>无法加载桥接插件。{cause}</translation>
    </message>
    <message>
        <source>the community add-on, mcp-for-blender</source>
        <translation>社区插件 mcp-for-blender</translation>
    </message>
    <message>
        <source>a JSON-RPC add-on, such as mcp-blender</source>
        <translation>某个 JSON-RPC 插件（如 mcp-blender）</translation>
    </message>
    <message>
        <source>the official Blender Lab add-on</source>
        <translation>Blender Lab 官方插件</translation>
    </message>
    <message>
        <source>another program</source>
        <translation>其他程序</translation>
    </message>
    <message>
        <source>{name}, process {number}</source>
        <translation>{name}，进程 {number}</translation>
    </message>
    <message>
        <source>Something went wrong inside Meshwright ({cause}). The log has the details.</source>
        <translation>Meshwright 内部出错（{cause}）。详情见日志。</translation>
    </message>
    <message>
        <source>{name} has over {limit} megapixels.</source>
        <translation>{name} 超过了 {limit} 百万像素。</translation>
    </message>
    <message>
        <source>It is damaged, or not a PNG, JPEG, WebP or similar picture.</source>
        <translation>文件已损坏，或不是 PNG、JPEG、WebP 等格式的图片。</translation>
    </message>
    <message>
        <source>{name} cannot be attached. {cause}</source>
        <translation>无法添加 {name}。{cause}</translation>
    </message>
    <message>
        <source>The tool server lists more than {limit:,} tools.</source>
        <translation>该工具服务列出的工具超过 {limit:,} 个。</translation>
    </message>
    <message>
        <source>The tool server stopped during this call, so it may or may not have run. Look before repeating it.</source>
        <translation>工具服务在调用过程中停止，无法确定操作是否已执行。请先查看场景再重试。</translation>
    </message>
    <message>
        <source>The tool server did not answer in time, so the call may or may not have run.</source>
        <translation>工具服务没有及时响应，这次调用可能已执行，也可能没有。</translation>
    </message>
    <message>
        <source>The tool server refused the call: {error}</source>
        <translation>工具服务拒绝了调用：{error}</translation>
    </message>
    <message>
        <source>The tool server did not start. {cause}</source>
        <translation>工具服务未能启动。{cause}</translation>
    </message>
    <message>
        <source>Blender is not connected. Launch it, or work without its window.</source>
        <translation>Blender 未连接。请启动 Blender，或不打开窗口直接工作。</translation>
    </message>
    <message>
        <source>That Blender has {file} open, not {name}.</source>
        <translation>那个 Blender 打开的是 {file}，而不是 {name}。</translation>
    </message>
    <message>
        <source>None was found. Install 4.5 or later, or say where it is in Settings.</source>
        <translation>没有找到。请安装 4.5 或更高版本，或在“设置”中指定其位置。</translation>
    </message>
    <message>
        <source>{name} is too old. Install 4.5 or later.</source>
        <translation>{name} 版本过旧。请安装 4.5 或更高版本。</translation>
    </message>
    <message>
        <source>There is no Blender to install it in.</source>
        <translation>没有可供安装插件的 Blender。</translation>
    </message>
    <message>
        <source>It is not installed, or is switched off. Only a Blender launched from Meshwright connects.</source>
        <translation>未安装或已停用。只有从 Meshwright 启动的 Blender 才能连接。</translation>
    </message>
    <message>
        <source>It is from another version of Meshwright.</source>
        <translation>插件来自其他版本的 Meshwright。</translation>
    </message>
    <message>
        <source>It is installed and up to date.</source>
        <translation>已安装，且是最新版本。</translation>
    </message>
    <message>
        <source>{files} runs another version of the add-on. Install it again, and restart that Blender.</source>
        <translation>{files} 运行的插件版本不一致。请重新安装插件，并重启该 Blender。</translation>
    </message>
    <message>
        <source>None answers. If one is open, restart it once the add-on is installed.</source>
        <translation>没有 Blender 响应。如果已经打开，请在安装插件后重启它。</translation>
    </message>
    <message>
        <source>Port {port} is held by {occupant}. Meshwright uses a port of its own, so both can run.</source>
        <translation>端口 {port} 的占用者：{occupant}。Meshwright 使用自己的端口，两者可以同时运行。</translation>
    </message>
    <message>
        <source>Nothing holds port {port}.</source>
        <translation>端口 {port} 未被占用。</translation>
    </message>
    <message>
        <source>None is set. The chat needs one, and the rest works without.</source>
        <translation>尚未设置。对话需要密钥，其余功能无需密钥。</translation>
    </message>
    <message>
        <source>It works with {model}.</source>
        <translation>密钥有效，可以使用 {model}。</translation>
    </message>
    <message>
        <source>It starts, and offers {count} tools.</source>
        <translation>启动正常，提供 {count} 个工具。</translation>
    </message>
    <message>
        <source>The disk that holds {folder} is nearly full. Free some room, or edits may be refused.</source>
        <translation>{folder} 所在的磁盘快满了。请腾出空间，否则编辑可能被拒绝。</translation>
    </message>
    <message>
        <source>Results go to {folder}.</source>
        <translation>结果保存到 {folder}。</translation>
    </message>
    <message>
        <source>{folder} cannot be written to: {cause}.</source>
        <translation>无法写入 {folder}：{cause}。</translation>
    </message>
    <message>
        <source>Blender</source>
        <translation>Blender</translation>
    </message>
    <message>
        <source>Add-on</source>
        <translation>插件</translation>
    </message>
    <message>
        <source>Open Blenders</source>
        <translation>已打开的 Blender</translation>
    </message>
    <message>
        <source>Other add-ons</source>
        <translation>其他插件</translation>
    </message>
    <message>
        <source>API key</source>
        <translation>API 密钥</translation>
    </message>
    <message>
        <source>Tool server</source>
        <translation>工具服务</translation>
    </message>
    <message>
        <source>Folders</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>{path} could not be saved: {cause}.</source>
        <translation>无法保存 {path}：{cause}。</translation>
    </message>
    <message>
        <source>Blender closed before the GLB was written.</source>
        <translation>GLB 尚未写完，Blender 已关闭。</translation>
    </message>
    <message>
        <source>The results cannot be written to {folder}: {cause}.</source>
        <translation>无法将结果写入 {folder}：{cause}。</translation>
    </message>
    <message>
        <source>{name} could not be written: {cause}</source>
        <translation>无法写入 {name}：{cause}</translation>
    </message>
    <message>
        <source>Blender is not in Object Mode, so its selection was left alone.</source>
        <translation>Blender 不在物体模式，因此没有改变选择。</translation>
    </message>
    <message>
        <source>{file} was saved after this work, so only the chat is back. Any turn can be restored.</source>
        <translation>{file} 在这些工作之后又保存过，因此只恢复了对话。任何一轮都可以还原。</translation>
    </message>
    <message>
        <source>This turn reached its limit of steps. Say “carry on” to continue.</source>
        <translation>本轮已达到步骤上限。说“继续”即可接着做。</translation>
    </message>
    <message>
        <source>This turn reached its limit of tokens. Say “carry on” to continue.</source>
        <translation>本轮已达到词元上限。说“继续”即可接着做。</translation>
    </message>
    <message>
        <source>The model kept repeating one step, so the turn was ended. Try asking in another way.</source>
        <translation>模型一直重复同一步骤，本轮已结束。请换一种说法。</translation>
    </message>
    <message>
        <source>The model called a tool wrongly twice in a row. Try again, or choose another model.</source>
        <translation>模型连续两次错误地调用了工具。请重试，或换一个模型。</translation>
    </message>
    <message>
        <source>The reply was cut off, and its unfinished step was not run. Say “carry on” to continue.</source>
        <translation>回复被截断，未完成的步骤没有执行。说“继续”即可接着做。</translation>
    </message>
    <message>
        <source>The reply was too long, and its unfinished step was not run. Ask for one part at a time.</source>
        <translation>回复过长，未完成的步骤没有执行。请一次只要求一部分。</translation>
    </message>
    <message>
        <source>The model declined this request. Try asking in another way.</source>
        <translation>模型拒绝了这个请求。请换一种说法。</translation>
    </message>
    <message>
        <source>The model gave no usable plan. Try again, or switch Verify off.</source>
        <translation>模型没有给出可用的计划。请重试，或关闭“验证”。</translation>
    </message>
    <message>
        <source>Not every check has passed. The work so far is kept: say what to do about the rest.</source>
        <translation>还有检查未通过。已完成的工作会保留，请说明其余部分如何处理。</translation>
    </message>
    <message>
        <source>The edit was not run, as there would be no way back from it. {error}</source>
        <translation>这次编辑没有执行，因为执行后将无法撤回。{error}</translation>
    </message>
    <message>
        <source>Searched the web for “{words}”</source>
        <translation>在网上搜索了“{words}”</translation>
    </message>
    <message>
        <source>The chat grew long, so the model now works from a summary of its earlier part.</source>
        <translation>对话较长，模型现在根据之前内容的摘要继续工作。</translation>
    </message>
    <message>
        <source>Stopped.</source>
        <translation>已停止。</translation>
    </message>
    <message>
        <source>This computer has no working keyring, so the key is held in memory until Meshwright closes.</source>
        <translation>这台电脑没有可用的密钥环，因此密钥只保留在内存中，直到 Meshwright 关闭。</translation>
    </message>
    <message>
        <source>Say what you would like to make or change.</source>
        <translation>请说说你想制作或修改什么。</translation>
    </message>
    <message>
        <source>A message may hold at most {limit:,} characters.</source>
        <translation>一条消息最多 {limit:,} 个字符。</translation>
    </message>
    <message>
        <source>The chat needs an API key. Enter one in the app&apos;s Settings, or set {variable}.</source>
        <translation>对话需要 API 密钥。请在“设置”中填入，或设置 {variable}。</translation>
    </message>
    <message>
        <source>This chat is about {its}, but another scene is open: {open}. Carry on in that one?</source>
        <translation>这段对话属于 {its}，但当前打开的是另一个场景：{open}。要在这个场景中继续吗？</translation>
    </message>
    <message>
        <source>Carry on here</source>
        <translation>在这里继续</translation>
    </message>
    <message>
        <source>Recorded example: a windmill</source>
        <translation>录制的示例：风车</translation>
    </message>
    <message>
        <source>Meshwright is still working. Wait for it, or press Stop.</source>
        <translation>Meshwright 仍在工作。请稍候，或点击“停止”。</translation>
    </message>
    <message>
        <source>{problem} The default settings are in use.</source>
        <translation>{problem} 正在使用默认设置。</translation>
    </message>
    <message>
        <source>The engine stopped, and is starting again from its last checkpoint.</source>
        <translation>引擎已停止，正在从最近的检查点重新启动。</translation>
    </message>
    <message>
        <source>Blender stopped unexpectedly, so this turn has ended.</source>
        <translation>Blender 意外停止，本轮已结束。</translation>
    </message>
    <message>
        <source>Blender was closed, so this turn has ended.</source>
        <translation>Blender 已关闭，本轮已结束。</translation>
    </message>
    <message>
        <source>Another file was opened in Blender, so this turn has ended.</source>
        <translation>Blender 中打开了另一个文件，本轮已结束。</translation>
    </message>
    <message>
        <source>“{step}” had already finished, and is kept.</source>
        <translation>“{step}”已经完成，结果已保留。</translation>
    </message>
    <message>
        <source>“{step}” was stopped and rolled back.</source>
        <translation>“{step}”已停止并回滚。</translation>
    </message>
    <message>
        <source>That chat is open in another Meshwright window. Leave it there first.</source>
        <translation>那段对话正在另一个 Meshwright 窗口中打开。请先在那里退出该对话。</translation>
    </message>
    <message>
        <source>The scene goes back to before this message, which sets aside any changes that you have made by hand since. “Take it back” returns to them afterwards.</source>
        <translation>场景将回到这条消息之前，你此后手动做的修改会被搁置。之后可以用“切换回去”找回。</translation>
    </message>
    <message>
        <source>Go back and send</source>
        <translation>回退并发送</translation>
    </message>
    <message>
        <source>{file} is open, and this chat was about another scene. Replace it with that one? “Take it back” returns to it afterwards.</source>
        <translation>当前打开的是 {file}，而这段对话属于另一个场景。要用那个场景替换吗？之后可以用“切换回去”找回。</translation>
    </message>
    <message>
        <source>Replace</source>
        <translation>替换</translation>
    </message>
    <message>
        <source>That message is no longer in the chat.</source>
        <translation>那条消息已不在对话中。</translation>
    </message>
    <message>
        <source>The chat could not be deleted: {cause}.</source>
        <translation>无法删除对话：{cause}。</translation>
    </message>
    <message>
        <source>{path} was written by a newer Meshwright, and is left as it is. Update the app.</source>
        <translation>{path} 由更新版本的 Meshwright 写入，已保持原样。请更新应用。</translation>
    </message>
    <message>
        <source>{path} cannot be read: {cause}.</source>
        <translation>无法读取 {path}：{cause}。</translation>
    </message>
    <message>
        <source>{path} is damaged ({cause}).</source>
        <translation>{path} 已损坏（{cause}）。</translation>
    </message>
    <message>
        <source>{name} is damaged ({cause}). It is set aside as {kept}.</source>
        <translation>{name} 已损坏（{cause}），已另存为 {kept}。</translation>
    </message>
    <message>
        <source>That is not an API key: a key has no spaces or special characters. Copy it again.</source>
        <translation>这不是 API 密钥：密钥不含空格或特殊字符。请重新复制。</translation>
    </message>
    <message>
        <source>The API address must start with https:// or http://.</source>
        <translation>API 地址必须以 https:// 或 http:// 开头。</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Agent</source>
        <translation>助手</translation>
    </message>
    <message>
        <source>Prices</source>
        <translation>价格</translation>
    </message>
    <message>
        <source>App</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>Not entered</source>
        <translation>未填写</translation>
    </message>
    <message>
        <source>Provider</source>
        <translation>服务商</translation>
    </message>
    <message>
        <source>Effort</source>
        <translation>思考强度</translation>
    </message>
    <message>
        <source>Let it search the web, which Anthropic charges for</source>
        <translation>允许联网搜索（Anthropic 会收费）</translation>
    </message>
    <message>
        <source>Send it pictures</source>
        <translation>向模型发送图片</translation>
    </message>
    <message>
        <source>No scripts: the agent may use its tools, but not run Python</source>
        <translation>不使用脚本：助手可以使用工具，但不能运行 Python</translation>
    </message>
    <message>
        <source>Most new tokens in one turn</source>
        <translation>每轮最多新词元数</translation>
    </message>
    <message>
        <source>Most rounds of mending</source>
        <translation>最多修正轮数</translation>
    </message>
    <message>
        <source>Summarise a chat past, in tokens</source>
        <translation>对话超过此词元数时生成摘要</translation>
    </message>
    <message>
        <source>A million tokens in</source>
        <translation>每百万输入词元</translation>
    </message>
    <message>
        <source>A million tokens out</source>
        <translation>每百万输出词元</translation>
    </message>
    <message>
        <source>A million read from the cache</source>
        <translation>每百万缓存读取词元</translation>
    </message>
    <message>
        <source>A million written to the cache</source>
        <translation>每百万缓存写入词元</translation>
    </message>
    <message>
        <source>Workspace folder</source>
        <translation>工作文件夹</translation>
    </message>
    <message>
        <source>Meshwright, in your documents</source>
        <translation>文档中的 Meshwright 文件夹</translation>
    </message>
    <message>
        <source>Blender program</source>
        <translation>Blender 程序</translation>
    </message>
    <message>
        <source>Found by itself</source>
        <translation>自动查找</translation>
    </message>
    <message>
        <source>Theme</source>
        <translation>主题</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言</translation>
    </message>
    <message>
        <source>Ask before every edit</source>
        <translation>每次编辑前询问</translation>
    </message>
    <message>
        <source>Longest script, in seconds</source>
        <translation>脚本最长运行时间（秒）</translation>
    </message>
    <message>
        <source>Most steps in one turn</source>
        <translation>每轮最多步骤数</translation>
    </message>
    <message>
        <source>Room for checkpoints, in MB</source>
        <translation>检查点可用空间（MB）</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭提示</translation>
    </message>
    <message>
        <source>Recover</source>
        <translation>恢复</translation>
    </message>
    <message>
        <source>No thanks</source>
        <translation>不用了</translation>
    </message>
    <message>
        <source>Your work on “{title}” was not saved. Its scene and chat can be brought back.</source>
        <translation>你在“{title}”中的工作尚未保存。可以恢复其场景和对话。</translation>
    </message>
    <message>
        <source>Your last scene was not saved. It can be brought back.</source>
        <translation>上次的场景尚未保存，可以恢复。</translation>
    </message>
    <message>
        <source>Choose a Blender</source>
        <translation>选择 Blender</translation>
    </message>
    <message>
        <source>Open a .blend file…</source>
        <translation>打开 .blend 文件…</translation>
    </message>
    <message>
        <source>Launch another Blender</source>
        <translation>再启动一个 Blender</translation>
    </message>
    <message>
        <source>Work without Blender&apos;s window</source>
        <translation>不打开 Blender 窗口工作</translation>
    </message>
    <message>
        <source>&amp;Blender</source>
        <translation>Blender(&amp;B)</translation>
    </message>
    <message>
        <source>Let another join this chat</source>
        <translation>让另一个 Blender 加入本次对话</translation>
    </message>
    <message>
        <source>Starting Blender…</source>
        <translation>正在启动 Blender…</translation>
    </message>
    <message>
        <source>Not connected</source>
        <translation>未连接</translation>
    </message>
    <message>
        <source>Blender is busy…</source>
        <translation>Blender 正忙…</translation>
    </message>
    <message>
        <source>no Blender window</source>
        <translation>无 Blender 窗口</translation>
    </message>
    <message>
        <source>with {files}</source>
        <translation>已加入 {files}</translation>
    </message>
    <message>
        <source>through another server</source>
        <translation>通过其他服务</translation>
    </message>
    <message>
        <source>Launch Blender</source>
        <translation>启动 Blender</translation>
    </message>
    <message>
        <source>{file} · opened at {time}</source>
        <translation>{file} · {time} 打开</translation>
    </message>
    <message>
        <source>Untitled</source>
        <translation>未命名</translation>
    </message>
    <message>
        <source>This step wants to change the scene</source>
        <translation>这一步想要修改场景</translation>
    </message>
    <message>
        <source>This step wants to read a file that the scene does not use</source>
        <translation>这一步想要读取场景未使用的文件</translation>
    </message>
    <message>
        <source>This step wants to write a file</source>
        <translation>这一步想要写入文件</translation>
    </message>
    <message>
        <source>This step wants to delete or move a file</source>
        <translation>这一步想要删除或移动文件</translation>
    </message>
    <message>
        <source>This step wants to start or control another program</source>
        <translation>这一步想要启动或控制其他程序</translation>
    </message>
    <message>
        <source>This step wants to use the network</source>
        <translation>这一步想要使用网络</translation>
    </message>
    <message>
        <source>This step wants to change Blender&apos;s preferences</source>
        <translation>这一步想要修改 Blender 的偏好设置</translation>
    </message>
    <message>
        <source>This step wants to leave code running after it ends</source>
        <translation>这一步想要在结束后继续运行代码</translation>
    </message>
    <message>
        <source>This step wants to spend money</source>
        <translation>这一步想要产生费用</translation>
    </message>
    <message>
        <source>This step wants to use another program&apos;s tool, which may change things</source>
        <translation>这一步想使用另一个程序的工具，它可能会改动内容</translation>
    </message>
    <message>
        <source>This step wants to run a script with no safety net</source>
        <translation>这一步想在没有任何保护的情况下运行脚本</translation>
    </message>
    <message>
        <source>“For this chat” covers this alone.</source>
        <translation>“本次对话中允许”仅涵盖这一项。</translation>
    </message>
    <message>
        <source>“For this chat” covers all files directly in this folder.</source>
        <translation>“本次对话中允许”涵盖此文件夹中的所有文件，不含子文件夹。</translation>
    </message>
    <message>
        <source>“For this chat” covers this, and what is inside it.</source>
        <translation>“本次对话中允许”涵盖这一项及其中的内容。</translation>
    </message>
    <message>
        <source>“For this chat” covers every edit.</source>
        <translation>“本次对话中允许”涵盖所有编辑。</translation>
    </message>
    <message>
        <source>It runs through the server in BLENDER_MCP_COMMAND, which passes by Meshwright&apos;s rollback and guard. It can touch any file, and if it fails half way, that half stays. So each script asks first.</source>
        <translation>它通过 BLENDER_MCP_COMMAND 指定的服务运行，会绕过 Meshwright 的回滚和防护。它可以访问任何文件；如果中途失败，已完成的部分会保留。因此每个脚本都会先询问。</translation>
    </message>
    <message>
        <source>Deny</source>
        <translation>拒绝</translation>
    </message>
    <message>
        <source>Allow for this chat</source>
        <translation>本次对话中允许</translation>
    </message>
    <message>
        <source>Allow once</source>
        <translation>允许一次</translation>
    </message>
    <message>
        <source>Script</source>
        <translation>脚本</translation>
    </message>
    <message>
        <source>From {program}</source>
        <translation>来自 {program}</translation>
    </message>
    <message>
        <source>What it wants</source>
        <translation>请求内容</translation>
    </message>
    <message>
        <source>Pictures</source>
        <translation>图片</translation>
    </message>
    <message>
        <source>Attach reference images</source>
        <translation>添加参考图</translation>
    </message>
    <message>
        <source>Remove this picture</source>
        <translation>移除这张图片</translation>
    </message>
    <message>
        <source>A message may hold at most {count} pictures.</source>
        <translation>一条消息最多 {count} 张图片。</translation>
    </message>
    <message>
        <source>Search your chats</source>
        <translation>搜索对话</translation>
    </message>
    <message>
        <source>Chats</source>
        <translation>对话列表</translation>
    </message>
    <message>
        <source>Rename</source>
        <translation>重命名</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Right-click a chat to rename or delete it.</source>
        <translation>右键点击对话可重命名或删除。</translation>
    </message>
    <message>
        <source>Back</source>
        <translation>返回</translation>
    </message>
    <message>
        <source>No chat has all those words.</source>
        <translation>没有对话包含所有这些词。</translation>
    </message>
    <message>
        <source>Your chats will be kept here.</source>
        <translation>你的对话会保存在这里。</translation>
    </message>
    <message>
        <source>Untitled chat</source>
        <translation>未命名对话</translation>
    </message>
    <message>
        <source>Delete “{title}” for good? Your scene and your files stay as they are.</source>
        <translation>要永久删除“{title}”吗？你的场景和文件不受影响。</translation>
    </message>
    <message>
        <source>Send</source>
        <translation>发送</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Leave the selection out</source>
        <translation>不附带所选物体</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Editing an earlier message</source>
        <translation>正在编辑之前的消息</translation>
    </message>
    <message>
        <source>Verify</source>
        <translation>验证</translation>
    </message>
    <message>
        <source>Plan first, check the result, and mend what fails. It takes more tokens.</source>
        <translation>先制定计划，再检查结果并修正未通过的部分。会消耗更多词元。</translation>
    </message>
    <message>
        <source>Waiting for your answer</source>
        <translation>等待你的答复</translation>
    </message>
    <message>
        <source>Saving…</source>
        <translation>正在保存…</translation>
    </message>
    <message>
        <source>Working…</source>
        <translation>正在处理…</translation>
    </message>
    <message>
        <source>The whole chat:</source>
        <translation>整段对话：</translation>
    </message>
    <message>
        <source>Reply</source>
        <translation>回复</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Running</source>
        <translation>运行中</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>已完成</translation>
    </message>
    <message>
        <source>Not checked yet</source>
        <translation>尚未检查</translation>
    </message>
    <message>
        <source>Passed</source>
        <translation>已通过</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Not proven</source>
        <translation>未证实</translation>
    </message>
    <message>
        <source>Measured by the app</source>
        <translation>由应用测量</translation>
    </message>
    <message>
        <source>Judged by a separate reviewer</source>
        <translation>由独立的评审判断</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>Blender&apos;s answer</source>
        <translation>Blender 的返回结果</translation>
    </message>
    <message>
        <source>Saved {name}</source>
        <translation>已保存 {name}</translation>
    </message>
    <message>
        <source>Open folder</source>
        <translation>打开文件夹</translation>
    </message>
    <message>
        <source>Added {names}</source>
        <translation>添加了 {names}</translation>
    </message>
    <message>
        <source>Changed {names}</source>
        <translation>修改了 {names}</translation>
    </message>
    <message>
        <source>Removed {names}</source>
        <translation>移除了 {names}</translation>
    </message>
    <message>
        <source>{names} and {count} more</source>
        <translation>{names} 及另外 {count} 项</translation>
    </message>
    <message>
        <source>Describe what to make or change. @ names an object.</source>
        <translation>描述要制作或修改的内容，用 @ 指定物体。</translation>
    </message>
    <message>
        <source>Message</source>
        <translation>消息</translation>
    </message>
    <message>
        <source>Names in the scene</source>
        <translation>场景中的名称</translation>
    </message>
    <message>
        <source>New chat</source>
        <translation>新对话</translation>
    </message>
    <message>
        <source>Chat</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>Recorded example. The replies are replayed, and each step really runs in a Blender of its own.</source>
        <translation>这是录制的示例。回复是回放的，每一步都会在独立的 Blender 中真实运行。</translation>
    </message>
    <message>
        <source>Your message</source>
        <translation>你的消息</translation>
    </message>
    <message>
        <source>Undo this turn</source>
        <translation>撤销本轮</translation>
    </message>
    <message>
        <source>Go back to just before this message, in the scene and in the chat.</source>
        <translation>让场景和对话回到这条消息之前。</translation>
    </message>
    <message>
        <source>Restore to here</source>
        <translation>还原到此处</translation>
    </message>
    <message>
        <source>Go back to the end of this turn, in the scene and in the chat.</source>
        <translation>让场景和对话回到本轮结束时。</translation>
    </message>
    <message>
        <source>Edit and resend</source>
        <translation>编辑并重新发送</translation>
    </message>
    <message>
        <source>Retry</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Copy the reply</source>
        <translation>复制回复</translation>
    </message>
    <message>
        <source>A wooden dining chair</source>
        <translation>一把木质餐椅</translation>
    </message>
    <message>
        <source>A 60 mm wall bracket to 3D print</source>
        <translation>一个可 3D 打印的 60 毫米墙面支架</translation>
    </message>
    <message>
        <source>Explain this file</source>
        <translation>讲解这个文件</translation>
    </message>
    <message>
        <source>Explain this file: what is in it, how it is organised, and how its modifiers, rigs and materials work. Change nothing.</source>
        <translation>讲解这个文件：里面有什么，如何组织，修改器、绑定和材质如何工作。不要做任何修改。</translation>
    </message>
    <message>
        <source>Find what is slow</source>
        <translation>找出卡顿的原因</translation>
    </message>
    <message>
        <source>Find what makes this file slow: the heaviest meshes, modifiers and textures. Rank them, say what would help, and change nothing yet.</source>
        <translation>找出这个文件卡顿的原因：最耗性能的网格、修改器和纹理。按影响排序，说明如何改进，先不要做任何修改。</translation>
    </message>
    <message>
        <source>Tidy the names</source>
        <translation>整理命名</translation>
    </message>
    <message>
        <source>Tidy the names of the objects, meshes and materials, so that each says what it is. Keep the names that I chose, and change nothing else.</source>
        <translation>整理物体、网格和材质的名称，让每个名称都能说明它是什么。保留我自己起的名称，其他内容不要修改。</translation>
    </message>
    <message>
        <source>Watch an example</source>
        <translation>观看示例</translation>
    </message>
    <message>
        <source>A recording. It needs no key, and leaves your scene alone.</source>
        <translation>这是一段录制内容，无需密钥，也不会改动你的场景。</translation>
    </message>
    <message>
        <source>What shall we make?</source>
        <translation>我们来做点什么？</translation>
    </message>
    <message>
        <source>Describe a model, or ask about the open file. Every step can be undone.</source>
        <translation>描述一个模型，或询问当前文件。每一步都可以撤销。</translation>
    </message>
    <message>
        <source>Take it back</source>
        <translation>切换回去</translation>
    </message>
    <message>
        <source>The version of {time} was set aside.</source>
        <translation>{time} 的版本已被搁置。</translation>
    </message>
    <message>
        <source>Pressing on goes round all {count}.</source>
        <translation>继续点击可依次切换全部 {count} 个版本。</translation>
    </message>
    <message>
        <source>Selected: {names}</source>
        <translation>已选择：{names}</translation>
    </message>
    <message>
        <source>cost {cost:.3g}</source>
        <translation>费用 {cost:.3g}</translation>
    </message>
    <message>
        <source>{count} tokens</source>
        <translation>{count} 词元</translation>
    </message>
    <message>
        <source>{sent:,} tokens in, of which {cached:,} came from the cache
{received:,} tokens out</source>
        <translation>输入 {sent:,} 词元，其中 {cached:,} 来自缓存
输出 {received:,} 词元</translation>
    </message>
    <message>
        <source>Preview</source>
        <translation>预览</translation>
    </message>
    <message>
        <source>Scene</source>
        <translation>场景</translation>
    </message>
    <message>
        <source>Inspector</source>
        <translation>属性</translation>
    </message>
    <message>
        <source>Picture</source>
        <translation>图片</translation>
    </message>
    <message>
        <source>The chat needs an API key.</source>
        <translation>对话需要 API 密钥。</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Tools</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>Narrow and on top</source>
        <translation>窄窗口并置顶</translation>
    </message>
    <message>
        <source>Open in Blender</source>
        <translation>在 Blender 中打开</translation>
    </message>
    <message>
        <source>This scene is open in no Blender window. Save it as a file, or keep it for next time?</source>
        <translation>这个场景没有在任何 Blender 窗口中打开。要保存为文件，还是留到下次继续？</translation>
    </message>
    <message>
        <source>Keep for next time</source>
        <translation>留到下次</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>保存…</translation>
    </message>
    <message>
        <source>I want to 3D print this. Please fix the faults that the check of its STL found.</source>
        <translation>我想 3D 打印这个模型。请修复检查其 STL 时发现的问题。</translation>
    </message>
    <message>
        <source>Servers down: {count}</source>
        <translation>已断开的服务：{count}</translation>
    </message>
    <message>
        <source>Web</source>
        <translation>网页</translation>
    </message>
    <message>
        <source>GLB, for the web</source>
        <translation>GLB，用于网页</translation>
    </message>
    <message>
        <source>GLB, for Godot</source>
        <translation>GLB，用于 Godot</translation>
    </message>
    <message>
        <source>FBX, for Unity</source>
        <translation>FBX，用于 Unity</translation>
    </message>
    <message>
        <source>FBX, for Unreal</source>
        <translation>FBX，用于 Unreal</translation>
    </message>
    <message>
        <source>Print</source>
        <translation>打印</translation>
    </message>
    <message>
        <source>STL in millimetres, checked for 3D printing</source>
        <translation>STL，以毫米为单位，并检查能否 3D 打印</translation>
    </message>
    <message>
        <source>PNG, a picture on a clear background</source>
        <translation>PNG，透明背景的图片</translation>
    </message>
    <message>
        <source>Video</source>
        <translation>视频</translation>
    </message>
    <message>
        <source>MP4, a turntable video</source>
        <translation>MP4，转台视频</translation>
    </message>
    <message>
        <source>OBJ, for nearly any 3D program</source>
        <translation>OBJ，几乎所有 3D 软件通用</translation>
    </message>
    <message>
        <source>USDZ, for AR on Apple devices</source>
        <translation>USDZ，用于 Apple 设备上的 AR</translation>
    </message>
    <message>
        <source>PLY, with vertex colours</source>
        <translation>PLY，带顶点颜色</translation>
    </message>
    <message>
        <source>.blend, with its textures packed</source>
        <translation>.blend，贴图已打包</translation>
    </message>
    <message>
        <source>Add levels of detail (Unity, Unreal)</source>
        <translation>添加细节层级（Unity、Unreal）</translation>
    </message>
    <message>
        <source>Add collision meshes (Godot, Unity, Unreal)</source>
        <translation>添加碰撞网格（Godot、Unity、Unreal）</translation>
    </message>
    <message>
        <source>Replace a file of the same name</source>
        <translation>替换同名文件</translation>
    </message>
    <message>
        <source>Import…</source>
        <translation>导入…</translation>
    </message>
    <message>
        <source>Export to the workspace again</source>
        <translation>恢复导出到工作文件夹</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>What to export</source>
        <translation>导出范围</translation>
    </message>
    <message>
        <source>More</source>
        <translation>更多</translation>
    </message>
    <message>
        <source>Choose a folder or a game project…</source>
        <translation>选择文件夹或游戏项目…</translation>
    </message>
    <message>
        <source>Selection</source>
        <translation>所选物体</translation>
    </message>
    <message>
        <source>3D models</source>
        <translation>3D 模型</translation>
    </message>
    <message>
        <source>This Blender was built without {feature}</source>
        <translation>此 Blender 构建时未包含 {feature}</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>Show the workspace folder</source>
        <translation>显示工作文件夹</translation>
    </message>
    <message>
        <source>&amp;Chat</source>
        <translation>对话(&amp;C)</translation>
    </message>
    <message>
        <source>Write a message</source>
        <translation>撰写消息</translation>
    </message>
    <message>
        <source>Notes on this file</source>
        <translation>此文件的备注</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Window</source>
        <translation>窗口(&amp;W)</translation>
    </message>
    <message>
        <source>Go to the preview</source>
        <translation>转到预览</translation>
    </message>
    <message>
        <source>Search the scene</source>
        <translation>搜索场景</translation>
    </message>
    <message>
        <source>Go to the inspector</source>
        <translation>转到属性</translation>
    </message>
    <message>
        <source>Reset the layout</source>
        <translation>重置布局</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>Set up Meshwright</source>
        <translation>配置 Meshwright</translation>
    </message>
    <message>
        <source>Check the set-up</source>
        <translation>检查配置</translation>
    </message>
    <message>
        <source>Open the logs</source>
        <translation>打开日志</translation>
    </message>
    <message>
        <source>Arrow keys orbit, Shift and arrows pan, and plus and minus zoom.</source>
        <translation>方向键旋转，Shift 加方向键平移，加号和减号缩放。</translation>
    </message>
    <message>
        <source>Drag to orbit · Shift-drag to pan · Scroll to zoom · Click to select</source>
        <translation>拖动旋转 · Shift 加拖动平移 · 滚轮缩放 · 点击选择</translation>
    </message>
    <message>
        <source>Drawing…</source>
        <translation>正在绘制…</translation>
    </message>
    <message>
        <source>Nothing to see yet. Ask for something in the chat.</source>
        <translation>还没有可显示的内容。在对话中提个要求吧。</translation>
    </message>
    <message>
        <source>Blender is already open? Install the add-on</source>
        <translation>Blender 已经打开？安装插件</translation>
    </message>
    <message>
        <source>Connect to the open Blender</source>
        <translation>连接到已打开的 Blender</translation>
    </message>
    <message>
        <source>Which Blender?</source>
        <translation>使用哪个 Blender？</translation>
    </message>
    <message>
        <source>No Blender is open</source>
        <translation>没有打开的 Blender</translation>
    </message>
    <message>
        <source>Meshwright connects as soon as you open one.</source>
        <translation>打开 Blender 后，Meshwright 会自动连接。</translation>
    </message>
    <message>
        <source>Pick the one to work in. The others are left alone.</source>
        <translation>选择要在其中工作的那一个，其余的不受影响。</translation>
    </message>
    <message>
        <source>Blender is open</source>
        <translation>Blender 已打开</translation>
    </message>
    <message>
        <source>It runs the official MCP add-on, through which Meshwright can load its bridge. That lasts until Blender closes, and installs nothing.</source>
        <translation>它正在运行官方 MCP 插件，Meshwright 可以通过它加载桥接插件。效果持续到 Blender 关闭，不会安装任何东西。</translation>
    </message>
    <message>
        <source>Not saved yet</source>
        <translation>尚未保存</translation>
    </message>
    <message>
        <source>Export {format}</source>
        <translation>导出 {format}</translation>
    </message>
    <message>
        <source>{engine} exports now go to {folder}.</source>
        <translation>{engine} 的导出文件现在保存到 {folder}。</translation>
    </message>
    <message>
        <source>Exports now go to {folder}.</source>
        <translation>导出文件现在保存到 {folder}。</translation>
    </message>
    <message>
        <source>Those for {engines} still go to their project.</source>
        <translation>{engines} 的导出文件仍保存到其项目中。</translation>
    </message>
    <message>
        <source>Exporting {format}…</source>
        <translation>正在导出 {format}…</translation>
    </message>
    <message>
        <source>Importing {name}…</source>
        <translation>正在导入 {name}…</translation>
    </message>
    <message>
        <source>An export or an import is under way. Wait for it, or cancel it.</source>
        <translation>正在导出或导入。请等待完成，或将其取消。</translation>
    </message>
    <message>
        <source>{folder} is no longer there. Choose another folder in the Export menu.</source>
        <translation>{folder} 已不存在。请在“导出”菜单中另选文件夹。</translation>
    </message>
    <message>
        <source>Imported {names}</source>
        <translation>已导入 {names}</translation>
    </message>
    <message>
        <source>Nothing was imported.</source>
        <translation>未导入任何内容。</translation>
    </message>
    <message>
        <source>Click an object in the preview or the tree.</source>
        <translation>在预览或场景列表中点击一个物体。</translation>
    </message>
    <message>
        <source>Materials</source>
        <translation>材质</translation>
    </message>
    <message>
        <source>Modifiers</source>
        <translation>修改器</translation>
    </message>
    <message>
        <source>{name} (off)</source>
        <translation>{name}（已关闭）</translation>
    </message>
    <message>
        <source>Triangles: {count:,}</source>
        <translation>三角面：{count:,}</translation>
    </message>
    <message>
        <source>Materials: {count:,}</source>
        <translation>材质：{count:,}</translation>
    </message>
    <message>
        <source>Bones: {count:,}</source>
        <translation>骨骼：{count:,}</translation>
    </message>
    <message>
        <source>Animations: {count:,}</source>
        <translation>动画：{count:,}</translation>
    </message>
    <message>
        <source>Children, counted in both: {count:,}</source>
        <translation>子级（已计入以上两项）：{count:,}</translation>
    </message>
    <message>
        <source>Play or pause</source>
        <translation>播放或暂停</translation>
    </message>
    <message>
        <source>Frame</source>
        <translation>帧</translation>
    </message>
    <message>
        <source>Front</source>
        <translation>前视</translation>
    </message>
    <message>
        <source>Side</source>
        <translation>侧视</translation>
    </message>
    <message>
        <source>Top</source>
        <translation>顶视</translation>
    </message>
    <message>
        <source>Frame all</source>
        <translation>框显全部</translation>
    </message>
    <message>
        <source>Frame the selection</source>
        <translation>框显所选</translation>
    </message>
    <message>
        <source>Follow Blender&apos;s view</source>
        <translation>跟随 Blender 的视图</translation>
    </message>
    <message>
        <source>Scene camera</source>
        <translation>场景摄像机</translation>
    </message>
    <message>
        <source>Wireframe</source>
        <translation>线框</translation>
    </message>
    <message>
        <source>Follow</source>
        <translation>跟随</translation>
    </message>
    <message>
        <source>Camera</source>
        <translation>摄像机</translation>
    </message>
    <message>
        <source>Render</source>
        <translation>渲染</translation>
    </message>
    <message>
        <source>Back to live</source>
        <translation>返回实时预览</translation>
    </message>
    <message>
        <source>Preparing the render…</source>
        <translation>正在准备渲染…</translation>
    </message>
    <message>
        <source>Saved {name}, with a light added for this render only</source>
        <translation>已保存 {name}，仅为本次渲染添加了灯光</translation>
    </message>
    <message>
        <source>Rendering… {percent}%</source>
        <translation>正在渲染… {percent}%</translation>
    </message>
    <message>
        <source>Show in Blender</source>
        <translation>在 Blender 中显示</translation>
    </message>
    <message>
        <source>Frame in the preview</source>
        <translation>在预览中框显</translation>
    </message>
    <message>
        <source>Select with all inside</source>
        <translation>连同其中内容一起选择</translation>
    </message>
    <message>
        <source>Hide or show</source>
        <translation>隐藏或显示</translation>
    </message>
    <message>
        <source>Mention in the chat</source>
        <translation>在对话中提及</translation>
    </message>
    <message>
        <source>Copy the name</source>
        <translation>复制名称</translation>
    </message>
    <message>
        <source>Go to Object Mode and select</source>
        <translation>切换到物体模式并选择</translation>
    </message>
    <message>
        <source>That name was taken or too long, so Blender chose “{name}”.</source>
        <translation>该名称已被使用或过长，Blender 改用了“{name}”。</translation>
    </message>
    <message>
        <source>Blender&apos;s objects will be listed here.</source>
        <translation>Blender 中的物体会列在这里。</translation>
    </message>
    <message>
        <source>No name matches.</source>
        <translation>没有匹配的名称。</translation>
    </message>
    <message>
        <source>The scene is empty.</source>
        <translation>场景是空的。</translation>
    </message>
    <message>
        <source>hidden</source>
        <translation>已隐藏</translation>
    </message>
    <message>
        <source>linked from another file</source>
        <translation>关联自其他文件</translation>
    </message>
    <message>
        <source>Check again</source>
        <translation>重新检查</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Get Blender</source>
        <translation>获取 Blender</translation>
    </message>
    <message>
        <source>Install the add-on</source>
        <translation>安装插件</translation>
    </message>
    <message>
        <source>API address</source>
        <translation>API 地址</translation>
    </message>
    <message>
        <source>It goes in your system&apos;s keyring, never in a file. A chat subscription is not API credit.</source>
        <translation>密钥保存在系统密钥环中，不会写入文件。聊天订阅不等于 API 额度。</translation>
    </message>
    <message>
        <source>Test</source>
        <translation>测试</translation>
    </message>
    <message>
        <source>Get a key</source>
        <translation>获取密钥</translation>
    </message>
    <message>
        <source>Forget</source>
        <translation>清除</translation>
    </message>
    <message>
        <source>A key only goes to the address that it was entered with. Enter it again for this one.</source>
        <translation>密钥只会发送到输入它时指定的地址。请为这个地址重新输入密钥。</translation>
    </message>
    <message>
        <source>Paste a key, if the server needs one</source>
        <translation>如果服务器需要密钥，请粘贴</translation>
    </message>
    <message>
        <source>A key is set</source>
        <translation>已设置密钥</translation>
    </message>
    <message>
        <source>Paste a key from the Claude Console</source>
        <translation>粘贴 Claude Console 中的密钥</translation>
    </message>
    <message>
        <source>A key from the environment is still in use.</source>
        <translation>仍在使用环境变量中的密钥。</translation>
    </message>
    <message>
        <source>The key is forgotten.</source>
        <translation>密钥已清除。</translation>
    </message>
    <message>
        <source>Testing…</source>
        <translation>正在测试…</translation>
    </message>
    <message>
        <source>Paste a key first.</source>
        <translation>请先粘贴密钥。</translation>
    </message>
    <message>
        <source>For example: low-poly style, for Godot, under 2,000 triangles a prop.</source>
        <translation>例如：低多边形风格，用于 Godot，每个道具不超过 2,000 个三角面。</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Every chat about {file} is given these. The agent can add to them.</source>
        <translation>关于 {file} 的每段对话都会收到这些备注，助手也可以补充。</translation>
    </message>
    <message>
        <source>{setting} cannot be empty.</source>
        <translation>{setting}不能为空。</translation>
    </message>
    <message>
        <source>The language changes when you next open Meshwright.</source>
        <translation>语言将在下次打开 Meshwright 时生效。</translation>
    </message>
    <message>
        <source>As the system</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>浅色</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>深色</translation>
    </message>
    <message>
        <source>Anthropic, or a proxy for it</source>
        <translation>Anthropic 或其代理</translation>
    </message>
    <message>
        <source>OpenAI-compatible: DeepSeek, Ollama, llama.cpp…</source>
        <translation>兼容 OpenAI：DeepSeek、Ollama、llama.cpp…</translation>
    </message>
    <message>
        <source>The model&apos;s own</source>
        <translation>模型默认</translation>
    </message>
    <message>
        <source>Low</source>
        <translation>低</translation>
    </message>
    <message>
        <source>Medium</source>
        <translation>中</translation>
    </message>
    <message>
        <source>High</source>
        <translation>高</translation>
    </message>
    <message>
        <source>Very high</source>
        <translation>很高</translation>
    </message>
    <message>
        <source>Highest</source>
        <translation>最高</translation>
    </message>
    <message>
        <source>Looking for Blender…</source>
        <translation>正在查找 Blender…</translation>
    </message>
    <message>
        <source>It cannot be empty.</source>
        <translation>不能为空。</translation>
    </message>
    <message>
        <source>Yes</source>
        <translation>是</translation>
    </message>
    <message>
        <source>No</source>
        <translation>否</translation>
    </message>
    <message>
        <source>Fill in all of its numbers.</source>
        <translation>请填写它的全部数值。</translation>
    </message>
    <message>
        <source>Choose…</source>
        <translation>选择…</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>值</translation>
    </message>
    <message>
        <source>name = value, one on each line</source>
        <translation>名称 = 值，每行一个</translation>
    </message>
    <message>
        <source>Another provider…</source>
        <translation>其他服务商…</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>Welcome to Meshwright</source>
        <translation>欢迎使用 Meshwright</translation>
    </message>
    <message>
        <source>Say what you want, and watch it appear in Blender. Two things to set up:</source>
        <translation>说出你想要的，看着它出现在 Blender 中。只需配置两项：</translation>
    </message>
    <message>
        <source>1. Your Blender</source>
        <translation>1. 你的 Blender</translation>
    </message>
    <message>
        <source>2. A key for Claude</source>
        <translation>2. Claude 的密钥</translation>
    </message>
    <message>
        <source>A recording. It needs no key.</source>
        <translation>录制内容，无需密钥。</translation>
    </message>
    <message>
        <source>No Blender was found</source>
        <translation>没有找到 Blender</translation>
    </message>
    <message>
        <source>Install Blender 4.5 or later, or choose where it is.</source>
        <translation>请安装 Blender 4.5 或更高版本，或选择其位置。</translation>
    </message>
    <message>
        <source>With the add-on, Blender connects by itself whenever you open it.</source>
        <translation>安装插件后，每次打开 Blender 都会自动连接。</translation>
    </message>
    <message>
        <source>The add-on is installed and up to date.</source>
        <translation>插件已安装，且是最新版本。</translation>
    </message>
    <message>
        <source>Its add-on is from another version of Meshwright. Install it again.</source>
        <translation>其中的插件来自其他版本的 Meshwright。请重新安装。</translation>
    </message>
    <message>
        <source>Installing…</source>
        <translation>正在安装…</translation>
    </message>
    <message>
        <source>The add-on is installed. If Blender is open, restart it.</source>
        <translation>插件已安装。如果 Blender 已打开，请重启它。</translation>
    </message>
    <message>
        <source>Nothing floats, sinks or is broken</source>
        <translation>没有悬空、下陷或损坏的部分</translation>
    </message>
    <message>
        <source>Mending what failed</source>
        <translation>修正未通过的部分</translation>
    </message>
    <message>
        <source>Checking the result</source>
        <translation>正在检查结果</translation>
    </message>
    <message>
        <source>Checks passed: {passed} of {count}</source>
        <translation>通过的检查：{passed} / {count}</translation>
    </message>
    <message>
        <source>No picture could be made for the reviewer.</source>
        <translation>无法为评审生成图片。</translation>
    </message>
    <message>
        <source>The reviewer skipped this.</source>
        <translation>评审跳过了这一项。</translation>
    </message>
    <message>
        <source>The reviewer&apos;s reply could not be read.</source>
        <translation>无法读取评审的回复。</translation>
    </message>
    <message>
        <source>The reviewer passed this with no evidence.</source>
        <translation>评审判为通过，但没有给出依据。</translation>
    </message>
    <message>
        <source>Counted {count:,}.</source>
        <translation>数量为 {count:,}。</translation>
    </message>
    <message>
        <source>No visible object is named “{pattern}”.</source>
        <translation>没有名为“{pattern}”的可见物体。</translation>
    </message>
    <message>
        <source>Measured {size} m.</source>
        <translation>测得 {size} 米。</translation>
    </message>
    <message>
        <source>Its surface is {colours}.</source>
        <translation>表面颜色：{colours}。</translation>
    </message>
    <message>
        <source>Not checked: {what}.</source>
        <translation>未检查：{what}。</translation>
    </message>
    <message>
        <source>Checked {names}.</source>
        <translation>已检查 {names}。</translation>
    </message>
    <message>
        <source>Notes may hold at most {limit:,} characters.</source>
        <translation>备注最多 {limit:,} 个字符。</translation>
    </message>
    <message>
        <source>Click to open its folder, or drag it to another program.</source>
        <translation>点击打开所在文件夹，或将其拖到其他程序。</translation>
    </message>
    <message>
        <source>Ask the agent to fix this</source>
        <translation>让助手修复</translation>
    </message>
    <message>
        <source>One click exports and checks a file. Drop a model here to import it.</source>
        <translation>一键导出并检查文件。将模型拖到这里即可导入。</translation>
    </message>
    <message>
        <source>And {count} more.</source>
        <translation>另有 {count} 条。</translation>
    </message>
    <message>
        <source>Updating the add-on…</source>
        <translation>正在更新插件…</translation>
    </message>
    <message>
        <source>Restart Blender. If that does not help, choose it under Help &gt; Set up Meshwright.</source>
        <translation>请重启 Blender。如果仍未解决，请在“帮助 &gt; 配置 Meshwright”中选择它。</translation>
    </message>
    <message>
        <source>The add-on in {blenders} is now up to date. If Blender is open, restart it.</source>
        <translation>{blenders} 中的插件已更新。如果 Blender 已打开，请重启它。</translation>
    </message>
    <message>
        <source>BLENDER_MCP_COMMAND cannot be used, so Meshwright&apos;s own server is. {cause}</source>
        <translation>无法使用 BLENDER_MCP_COMMAND，因此改用 Meshwright 自己的服务。{cause}</translation>
    </message>
    <message>
        <source>Update the add-on</source>
        <translation>更新插件</translation>
    </message>
    <message>
        <source>{name} is not connected, so nothing was done. {cause}</source>
        <translation>{name} 未连接，因此没有执行任何操作。{cause}</translation>
    </message>
    <message>
        <source>It stopped. {cause}</source>
        <translation>它已停止。{cause}</translation>
    </message>
    <message>
        <source>The program {name} was not found. Install it, or give its whole path.</source>
        <translation>找不到程序 {name}。请安装它，或填写完整路径。</translation>
    </message>
    <message>
        <source>A quotation mark is not closed in: {line}</source>
        <translation>引号没有闭合：{line}</translation>
    </message>
    <message>
        <source>It refused the key (HTTP {status}). Check its headers.</source>
        <translation>它拒绝了密钥（HTTP {status}）。请检查它的请求头。</translation>
    </message>
    <message>
        <source>Copied. Paste it into a terminal, and press Enter.</source>
        <translation>已复制。请粘贴到终端并按回车。</translation>
    </message>
    <message>
        <source>Copied. Add it to claude_desktop_config.json (Settings, Developer, Edit Config), and restart Claude.</source>
        <translation>已复制。请将它加入 claude_desktop_config.json（Settings、Developer、Edit Config），然后重启 Claude。</translation>
    </message>
    <message>
        <source>Copied. Add it to .cursor/mcp.json in your home folder.</source>
        <translation>已复制。请将它加入主目录下的 .cursor/mcp.json。</translation>
    </message>
    <message>
        <source>The server in BLENDER_MCP_COMMAND drives a Blender that lacks Meshwright&apos;s bridge (process {pid}). The chat, the preview and checkpoints need it there.</source>
        <translation>BLENDER_MCP_COMMAND 指定的服务所控制的 Blender（进程 {pid}）没有 Meshwright 的桥接插件。对话、预览和检查点都需要它。</translation>
    </message>
    <message>
        <source>The server in BLENDER_MCP_COMMAND now drives another Blender than {file}, so nothing was run.</source>
        <translation>BLENDER_MCP_COMMAND 指定的服务现在控制的不是 {file} 所在的 Blender，因此没有运行任何内容。</translation>
    </message>
    <message>
        <source>The server in BLENDER_MCP_COMMAND reaches no Blender. {cause}</source>
        <translation>BLENDER_MCP_COMMAND 指定的服务连接不到 Blender。{cause}</translation>
    </message>
    <message>
        <source>The bridge was loaded, but does not answer. Blender&apos;s console may say why.</source>
        <translation>桥接插件已加载，但没有响应。Blender 的控制台中可能有原因。</translation>
    </message>
    <message>
        <source>Paste at most {limit:,} characters: only the servers.</source>
        <translation>最多粘贴 {limit:,} 个字符：只需服务的部分。</translation>
    </message>
    <message>
        <source>No server is in that text. Each has a name, and a “command” or a “url”.</source>
        <translation>这段文本中没有服务。每个服务都有名称，以及“command”或“url”。</translation>
    </message>
    <message>
        <source>Two of those servers have the same name.</source>
        <translation>其中有两个服务同名。</translation>
    </message>
    <message>
        <source>The server needs a name.</source>
        <translation>服务需要一个名称。</translation>
    </message>
    <message>
        <source>It needs either a “command” or a “url”.</source>
        <translation>它需要“command”或“url”之一。</translation>
    </message>
    <message>
        <source>Its address must start with https:// or http://.</source>
        <translation>它的地址必须以 https:// 或 http:// 开头。</translation>
    </message>
    <message>
        <source>Put the real value in place of {slot}.</source>
        <translation>请用实际的值替换 {slot}。</translation>
    </message>
    <message>
        <source>line</source>
        <translation>行</translation>
    </message>
    <message>
        <source>A field may hold at most {limit:,} characters.</source>
        <translation>一个字段最多可容纳 {limit:,} 个字符。</translation>
    </message>
    <message>
        <source>“{text}” is not a number.</source>
        <translation>“{text}”不是数字。</translation>
    </message>
    <message>
        <source>“{text}” could be thousands or a fraction. Write it with a point, or with no comma.</source>
        <translation>“{text}”可能是千位分隔，也可能是小数。请改用小数点，或去掉逗号。</translation>
    </message>
    <message>
        <source>Write each setting as name = value.</source>
        <translation>请将每项设置写成“名称 = 值”。</translation>
    </message>
    <message>
        <source>That text cannot be read as JSON: {cause}.</source>
        <translation>无法将这段文本读作 JSON：{cause}。</translation>
    </message>
    <message>
        <source>That text is nested too deeply.</source>
        <translation>这段文本嵌套过深。</translation>
    </message>
    <message>
        <source>Its “args” must be a list, with each argument in quotes of its own.</source>
        <translation>它的“args”必须是列表，每个参数各自加引号。</translation>
    </message>
    <message>
        <source>Its “{field}” must hold text.</source>
        <translation>它的“{field}”必须是文本。</translation>
    </message>
    <message>
        <source>Its “{field}” must hold names with their values, in braces.</source>
        <translation>它的“{field}”必须是用花括号括起的名称和值。</translation>
    </message>
    <message>
        <source>Its “{field}” must be true or false.</source>
        <translation>它的“{field}”必须是 true 或 false。</translation>
    </message>
    <message>
        <source>The server “{name}” cannot be added. {cause}</source>
        <translation>无法添加服务“{name}”。{cause}</translation>
    </message>
    <message>
        <source>Its secret is not in the keyring. Edit the server, and enter it again.</source>
        <translation>密钥环中没有它的密钥。请编辑该服务并重新输入。</translation>
    </message>
    <message>
        <source>It needs the variable {name}, which is not set.</source>
        <translation>它需要变量 {name}，但该变量未设置。</translation>
    </message>
    <message>
        <source>Earlier</source>
        <translation>上一个</translation>
    </message>
    <message>
        <source>Later</source>
        <translation>下一个</translation>
    </message>
    <message>
        <source>Other programs: {number} of {count}</source>
        <translation>其他程序：第 {number} 个，共 {count} 个</translation>
    </message>
    <message>
        <source>Add a server…</source>
        <translation>添加服务…</translation>
    </message>
    <message>
        <source>Other servers that the agent may use</source>
        <translation>助手可以使用的其他服务</translation>
    </message>
    <message>
        <source>Use Meshwright from another program</source>
        <translation>在其他程序中使用 Meshwright</translation>
    </message>
    <message>
        <source>Copy the set-up for</source>
        <translation>复制配置，用于</translation>
    </message>
    <message>
        <source>None yet. One could lead into Unity, for example.</source>
        <translation>还没有。例如，可以添加一个连接 Unity 的服务。</translation>
    </message>
    <message>
        <source>Try now</source>
        <translation>立即重试</translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>编辑</translation>
    </message>
    <message>
        <source>Remove the server “{name}”, and forget its keys?</source>
        <translation>要移除服务“{name}”并清除它的密钥吗？</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Off</source>
        <translation>已关闭</translation>
    </message>
    <message>
        <source>Connected. Tools: {count}, under {prefix}_</source>
        <translation>已连接。工具：{count} 个，前缀为 {prefix}_</translation>
    </message>
    <message>
        <source>Down. The next try is in {seconds} s.</source>
        <translation>已断开。{seconds} 秒后重试。</translation>
    </message>
    <message>
        <source>Starting…</source>
        <translation>正在启动…</translation>
    </message>
    <message>
        <source>Last error: {error}</source>
        <translation>最近的错误：{error}</translation>
    </message>
    <message>
        <source>Edit the server</source>
        <translation>编辑服务</translation>
    </message>
    <message>
        <source>Add a server</source>
        <translation>添加服务</translation>
    </message>
    <message>
        <source>Paste</source>
        <translation>粘贴</translation>
    </message>
    <message>
        <source>Its name</source>
        <translation>默认为其名称</translation>
    </message>
    <message>
        <source>One on each line</source>
        <translation>每行一个</translation>
    </message>
    <message>
        <source>NAME=value, one on each line</source>
        <translation>名称=值，每行一个</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Command or address</source>
        <translation>命令或地址</translation>
    </message>
    <message>
        <source>Arguments</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>Variables or headers</source>
        <translation>环境变量或请求头</translation>
    </message>
    <message>
        <source>Prefix for its tools</source>
        <translation>工具名前缀</translation>
    </message>
    <message>
        <source>Paste the “mcpServers” block from the server&apos;s own instructions.</source>
        <translation>请粘贴该服务说明中的“mcpServers”配置块。</translation>
    </message>
    <message>
        <source>Fill in</source>
        <translation>填写</translation>
    </message>
    <message>
        <source>A server is a program that runs with your rights, so add only one that you trust. Its keys and tokens go to the keyring.</source>
        <translation>服务是以你的权限运行的程序，请只添加你信任的服务。它的密钥和令牌会存入密钥环。</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>添加</translation>
    </message>
    <message>
        <source>There is a server named “{name}” already. Edit or remove that one.</source>
        <translation>已有名为“{name}”的服务。请编辑或移除那一个。</translation>
    </message>
    <message>
        <source>Write each variable or header as NAME=value.</source>
        <translation>请将每个环境变量或请求头写成“名称=值”。</translation>
    </message>
    <message>
        <source>What do you want to do?</source>
        <translation>你想做什么？</translation>
    </message>
    <message>
        <source>Search the tools</source>
        <translation>搜索工具</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>No tool matches. Try other words, in English.</source>
        <translation>没有匹配的工具。请换些英文词试试。</translation>
    </message>
</context>
</TS>
