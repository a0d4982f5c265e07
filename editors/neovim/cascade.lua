-- For Neovim 0.11 or later. Copy these lines into init.lua, or this file into ~/.config/nvim/plugin/.
vim.filetype.add({ extension = { casc = "casc" } })
vim.lsp.config("cascade", {
  cmd = { "cascade", "lsp" },
  filetypes = { "casc" },
  root_markers = { ".git" },
  on_attach = function(_, buffer)
    vim.bo[buffer].commentstring = "# %s"
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end,
})
vim.lsp.enable("cascade")
